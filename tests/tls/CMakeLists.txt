troupe_test(troupe_secure troupe_login troupe_peer troupe_security troupe_native
            troupe_hbase_client troupe_test_support)
add_dependencies(test_tls troupe)
