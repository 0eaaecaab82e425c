pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)

troupe_library(troupe_gateway_rest .)
target_link_libraries(troupe_gateway_rest
  PUBLIC troupe_gateway_http troupe_gateway_tables troupe_rest
  PRIVATE PkgConfig::isal absl::strings)
