troupe_test(troupe_archive troupe_test_support)
target_compile_definitions(test_hfile PRIVATE TROUPE_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
