troupe_library(troupe_gateway_tables .)
target_link_libraries(troupe_gateway_tables
  PUBLIC troupe_runtime troupe_hbase
  PRIVATE troupe_client troupe_gateway_hbase)
