find_package(OpenSSL REQUIRED)
find_library(GSSAPI_LIBRARY gssapi_krb5 REQUIRED)
find_library(KRB5_LIBRARY krb5 REQUIRED)

troupe_library(troupe_sasl .)
target_link_libraries(troupe_sasl
  PUBLIC troupe_runtime PRIVATE OpenSSL::Crypto ${GSSAPI_LIBRARY} ${KRB5_LIBRARY})
