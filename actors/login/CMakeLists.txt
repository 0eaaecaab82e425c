troupe_library(troupe_login .)
target_link_libraries(troupe_login PUBLIC troupe_runtime PRIVATE troupe_node troupe_security)
