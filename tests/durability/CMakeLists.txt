troupe_test(troupe_test_support troupe_node troupe_client)
add_dependencies(test_durability troupe)
target_compile_definitions(test_durability PRIVATE TROUPE_PROGRAM="$<TARGET_FILE:troupe>")
