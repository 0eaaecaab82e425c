troupe_test(troupe_model)
target_compile_definitions(test_layout PRIVATE TROUPE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
