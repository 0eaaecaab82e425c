troupe_test(troupe_hbase troupe_client troupe_test_support)
target_sources(test_copy PRIVATE ../hbase/messages.cpp)
add_dependencies(test_copy troupe)
