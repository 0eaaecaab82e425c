troupe_library(troupe_operate .)
target_link_libraries(troupe_operate PRIVATE troupe_client troupe_native)
