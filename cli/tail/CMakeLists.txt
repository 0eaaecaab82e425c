troupe_library(troupe_tail .)
target_link_libraries(troupe_tail PRIVATE troupe_client troupe_json troupe_transfer)
