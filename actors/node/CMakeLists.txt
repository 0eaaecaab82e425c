troupe_library(troupe_node .)
target_link_libraries(troupe_node
  PUBLIC troupe_persistence troupe_runtime
  PRIVATE troupe_region troupe_coordinator spdlog::spdlog)
