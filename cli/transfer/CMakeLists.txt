find_package(Boost 1.81 REQUIRED COMPONENTS json)

troupe_library(troupe_transfer .)
target_link_libraries(troupe_transfer
  PUBLIC troupe_model troupe_json
  PRIVATE troupe_client Boost::json absl::strings absl::flat_hash_map absl::flat_hash_set)
