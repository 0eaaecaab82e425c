pkg_check_modules(rdkafka REQUIRED IMPORTED_TARGET GLOBAL rdkafka)

troupe_library(troupe_kafka .)
target_link_libraries(troupe_kafka PUBLIC troupe_model PkgConfig::rdkafka PRIVATE troupe_runtime absl::strings)
