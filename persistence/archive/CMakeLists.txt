find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(CURL 7.88 REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(pugixml REQUIRED)

troupe_library(troupe_archive .)
target_link_libraries(troupe_archive
  PUBLIC troupe_persistence
  PRIVATE Boost::json CURL::libcurl OpenSSL::Crypto absl::strings absl::time pugixml::pugixml)
