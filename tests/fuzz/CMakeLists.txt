troupe_library(troupe_fuzz_targets targets)
target_sources(troupe_fuzz_targets PRIVATE ../filters/table.cpp ../hbase/messages.cpp
  ../hbase/sample_calls.cpp ../peer/samples.cpp ../thrift/messages.cpp)
target_compile_definitions(troupe_fuzz_targets PRIVATE
  TROUPE_SAMPLES="${PROJECT_SOURCE_DIR}/tests/hfile/samples")
target_link_libraries(troupe_fuzz_targets
  PUBLIC troupe_model
  PRIVATE troupe_archive troupe_json troupe_peer_wire troupe_rest troupe_thrift)

add_library(troupe_fuzz_engine OBJECT engine/main.cpp)
target_link_libraries(troupe_fuzz_engine PUBLIC troupe_fuzz_targets)

if(NOT TROUPE_FUZZ)
  target_link_libraries(troupe_fuzz_targets
    PRIVATE troupe_client troupe_gateway_rest troupe_test_support troupe_transfer)
  target_compile_options(troupe_fuzz_targets PRIVATE -O0)
  troupe_test(troupe_fuzz_targets)
  return()
endif()

# The libraries that hold these would bring the whole server into the build.
set(parsers
  actors/client/operations
  actors/gateway/http/message actors/gateway/http/wire actors/gateway/rest/url
  cli/transfer/columns cli/transfer/delimited cli/transfer/file_format cli/transfer/input
  cli/transfer/json_lines cli/transfer/json_object cli/transfer/layout cli/transfer/row_reader
  cli/transfer/sample cli/transfer/terminal
  tests/support/memory_file_system)
list(TRANSFORM parsers REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/\\1.cpp")
find_package(Boost 1.81 REQUIRED COMPONENTS json)
target_sources(troupe_fuzz_targets PRIVATE ${parsers})
target_link_libraries(troupe_fuzz_targets PRIVATE Boost::json absl::strings absl::flat_hash_set)

add_executable(fuzzer)
target_link_libraries(fuzzer PRIVATE troupe_fuzz_engine)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
