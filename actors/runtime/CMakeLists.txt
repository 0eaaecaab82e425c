find_library(CAF_CORE_LIBRARY caf_core REQUIRED)
find_package(OpenSSL 3 REQUIRED)

troupe_library(troupe_runtime .)
target_link_libraries(troupe_runtime PUBLIC troupe_model ${CAF_CORE_LIBRARY} Threads::Threads
                                     PRIVATE OpenSSL::SSL)
