troupe_test()
target_compile_features(test_layout PRIVATE cxx_std_20)
target_compile_definitions(test_layout PRIVATE TROUPE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
