troupe_test(troupe_client troupe_bench troupe_node troupe_gateway_native troupe_test_support)

set(examples ${PROJECT_SOURCE_DIR}/docs/examples)
add_subdirectory(${examples} examples)
add_dependencies(test_client troupe example_plain example_actors)
target_compile_definitions(test_client PRIVATE
  TROUPE_CMAKE="${CMAKE_COMMAND}"
  TROUPE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  TROUPE_BUILD_FOLDER="${PROJECT_BINARY_DIR}"
  TROUPE_COMPILER="${CMAKE_CXX_COMPILER}"
  TROUPE_CONSUMER_FLAGS="${sanitizer_flags}")
