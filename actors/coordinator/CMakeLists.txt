troupe_library(troupe_coordinator .)
target_link_libraries(troupe_coordinator
  PUBLIC troupe_model
  PRIVATE troupe_persistence troupe_runtime spdlog::spdlog)
