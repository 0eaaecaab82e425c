find_package(OpenSSL REQUIRED)

troupe_library(troupe_kerberos .)
target_link_libraries(troupe_kerberos
  PUBLIC troupe_sasl troupe_security PRIVATE troupe_hbase troupe_node OpenSSL::Crypto absl::strings)
