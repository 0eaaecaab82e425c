find_package(tomlplusplus REQUIRED)
pkg_check_modules(systemd REQUIRED IMPORTED_TARGET libsystemd)

troupe_library(troupe_serve .)
target_link_libraries(troupe_serve PRIVATE
  troupe_node troupe_peer troupe_login troupe_kerberos troupe_security troupe_telemetry troupe_feed
  troupe_gateway_native troupe_gateway_hbase troupe_gateway_rest troupe_gateway_thrift
  absl::strings spdlog::spdlog tomlplusplus::tomlplusplus PkgConfig::systemd)
