find_package(Boost 1.81 REQUIRED COMPONENTS json)

troupe_test(troupe_client troupe_test_support Boost::json absl::strings)
add_dependencies(test_feed troupe)
