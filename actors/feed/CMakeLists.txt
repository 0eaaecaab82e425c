troupe_library(troupe_feed .)
target_link_libraries(troupe_feed
  PUBLIC troupe_model
  PRIVATE troupe_client troupe_json troupe_kafka spdlog::spdlog)
