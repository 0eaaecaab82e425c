troupe_library(troupe_hbase_client .)
target_link_libraries(troupe_hbase_client
  PUBLIC troupe_client
  PRIVATE troupe_sasl troupe_hbase troupe_peer absl::strings)
