troupe_library(troupe_user .)
target_link_libraries(troupe_user PRIVATE troupe_client troupe_security absl::time)
