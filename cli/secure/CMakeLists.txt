find_package(OpenSSL 3 REQUIRED)

troupe_library(troupe_secure .)
target_link_libraries(troupe_secure
  PUBLIC troupe_runtime
  PRIVATE troupe_peer OpenSSL::Crypto absl::strings)
