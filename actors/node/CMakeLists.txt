troupe_library(troupe_node .)
target_link_libraries(troupe_node
  PUBLIC troupe_persistence troupe_runtime
  PRIVATE troupe_cluster troupe_peer troupe_recording spdlog::spdlog)
