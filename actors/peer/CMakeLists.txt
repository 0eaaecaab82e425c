find_package(OpenSSL 3 REQUIRED)
find_library(ZOOKEEPER_LIBRARY zookeeper_mt REQUIRED)

troupe_library(troupe_peer .)
target_link_libraries(troupe_peer
  PUBLIC troupe_model troupe_runtime
  PRIVATE troupe_peer_wire troupe_persistence absl::strings spdlog::spdlog OpenSSL::Crypto
          ${ZOOKEEPER_LIBRARY})
