troupe_library(troupe_peer_wire .)
troupe_capnp(troupe_peer_wire peer.capnp)
target_link_libraries(troupe_peer_wire PUBLIC troupe_native)
