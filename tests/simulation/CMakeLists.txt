# A library, so that it is optimised.
troupe_library(troupe_simulation harness)
target_link_libraries(troupe_simulation PUBLIC troupe_cluster troupe_test_support)

troupe_test(troupe_simulation)
