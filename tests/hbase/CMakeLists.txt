troupe_test(troupe_gateway_hbase troupe_gateway_native troupe_client troupe_node
            troupe_test_support)
target_sources(test_hbase PRIVATE ../client/pretend_cluster.cpp)
target_compile_definitions(test_hbase PRIVATE
  TROUPE_SAMPLES="${PROJECT_SOURCE_DIR}/tests/hfile/samples")
