find_package(Boost 1.81 REQUIRED COMPONENTS json)

troupe_library(troupe_json .)
target_link_libraries(troupe_json PUBLIC troupe_model PRIVATE Boost::json absl::strings)
