find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(pugixml REQUIRED)
pkg_check_modules(base64 REQUIRED IMPORTED_TARGET stringencoders)

troupe_library(troupe_rest .)
target_link_libraries(troupe_rest
  PUBLIC troupe_hbase
  PRIVATE Boost::json PkgConfig::base64 absl::strings pugixml::pugixml)
