troupe_test(troupe_client troupe_hbase troupe_native troupe_test_support)
target_sources(test_limits PRIVATE ../hbase/messages.cpp)
add_dependencies(test_limits troupe)
