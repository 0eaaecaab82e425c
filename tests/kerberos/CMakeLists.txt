# Cyrus SASL is the client, so that the mechanisms meet another implementation.
troupe_test(troupe_kerberos troupe_hbase troupe_client troupe_test_support sasl2)
target_sources(test_kerberos PRIVATE ../hbase/messages.cpp)
target_compile_definitions(test_kerberos PRIVATE KDC_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/kdc")
add_dependencies(test_kerberos troupe)

# Cyrus has no frame pointers, so only slow unwinding finds what tests/leak_sanitizer.txt names.
set_tests_properties(kerberos PROPERTIES
  ENVIRONMENT_MODIFICATION "LSAN_OPTIONS=path_list_append:fast_unwind_on_malloc=0")
