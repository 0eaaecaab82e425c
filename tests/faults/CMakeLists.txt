troupe_test(troupe_client troupe_test_support)
add_dependencies(test_faults troupe)
target_compile_definitions(test_faults PRIVATE TROUPE_FAULTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(faults PROPERTIES RUN_SERIAL ON)
