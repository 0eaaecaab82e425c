troupe_library(troupe_native .)
troupe_capnp(troupe_native native.capnp)
target_link_libraries(troupe_native PUBLIC troupe_model)
