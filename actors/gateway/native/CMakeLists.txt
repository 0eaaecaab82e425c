troupe_library(troupe_gateway_native .)
target_link_libraries(troupe_gateway_native
  PUBLIC troupe_gateway_gate troupe_runtime troupe_native
  PRIVATE troupe_kerberos)
