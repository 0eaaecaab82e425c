troupe_library(troupe_gateway_http .)
target_link_libraries(troupe_gateway_http
  PUBLIC troupe_gateway_gate troupe_runtime
  PRIVATE troupe_kerberos absl::strings)
