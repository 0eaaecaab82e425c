troupe_library(troupe_bench .)
target_link_libraries(troupe_bench PRIVATE troupe_client)
