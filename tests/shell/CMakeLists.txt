troupe_test(troupe_shell troupe_test_support)
target_compile_definitions(test_shell PRIVATE TROUPE_SESSIONS="${CMAKE_CURRENT_SOURCE_DIR}/sessions")
add_dependencies(test_shell troupe)
