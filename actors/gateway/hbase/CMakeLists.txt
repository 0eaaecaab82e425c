troupe_library(troupe_gateway_hbase . ../zookeeper)
target_link_libraries(troupe_gateway_hbase
  PUBLIC troupe_gateway_gate troupe_runtime troupe_hbase troupe_persistence)
target_link_libraries(troupe_gateway_hbase
  PRIVATE troupe_archive troupe_client troupe_node troupe_kerberos absl::strings spdlog::spdlog)
