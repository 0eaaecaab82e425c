find_package(Boost 1.81 REQUIRED COMPONENTS json)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)

# What the node itself links.
troupe_library(troupe_recording recording)
target_link_libraries(troupe_recording PUBLIC troupe_model)

troupe_library(troupe_telemetry history panels dashboard)
troupe_capnp(troupe_telemetry history/report.capnp)
target_link_libraries(troupe_telemetry
  PUBLIC troupe_recording troupe_gateway_http absl::flat_hash_map Boost::json
  PRIVATE troupe_gateway_tables spdlog::spdlog absl::strings absl::time PkgConfig::prometheus)

file(GLOB pages CONFIGURE_DEPENDS pages/*)
list(APPEND pages ${CHART_JS})
set(page_files ${PROJECT_BINARY_DIR}/generated/actors/telemetry/page_files.h)
add_custom_command(
  OUTPUT ${page_files}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${page_files} "-DFILES=${pages}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${pages} embed.cmake
  VERBATIM)
target_sources(troupe_telemetry PRIVATE ${page_files})
