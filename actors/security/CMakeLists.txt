find_package(OpenSSL REQUIRED)

troupe_library(troupe_security .)
target_link_libraries(troupe_security
  PUBLIC troupe_model troupe_runtime
  PRIVATE OpenSSL::Crypto absl::flat_hash_map spdlog::spdlog)
