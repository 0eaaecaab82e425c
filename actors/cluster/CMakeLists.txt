troupe_library(troupe_cluster .)
target_link_libraries(troupe_cluster PUBLIC troupe_region troupe_coordinator absl::flat_hash_map)
