troupe_library(troupe_client .)
target_link_libraries(troupe_client PUBLIC troupe_model troupe_runtime PRIVATE troupe_native)
add_library(troupe::client ALIAS troupe_client)
