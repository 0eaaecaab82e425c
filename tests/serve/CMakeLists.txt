troupe_test(troupe_client troupe_test_support)
add_dependencies(test_serve troupe)
target_compile_definitions(test_serve PRIVATE
  TROUPE_EXAMPLE_FILE="${PROJECT_SOURCE_DIR}/docs/examples/customers.csv")
