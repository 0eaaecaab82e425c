troupe_library(troupe_region .)
target_link_libraries(troupe_region
  PUBLIC troupe_persistence absl::flat_hash_set
  PRIVATE troupe_runtime spdlog::spdlog)
