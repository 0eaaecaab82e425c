pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

troupe_library(troupe_copy .)
target_link_libraries(troupe_copy
  PUBLIC troupe_client troupe_hbase_client
  PRIVATE troupe_transfer absl::strings PkgConfig::xxhash)
