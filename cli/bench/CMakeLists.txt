troupe_library(troupe_bench .)
target_link_libraries(troupe_bench PUBLIC troupe_client troupe_hbase_client)
