# find_package(troupe) defines troupe::client.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(fmt)
find_dependency(OpenSSL 3)
find_dependency(tomlplusplus)
enable_language(C) # Cap'n Proto's package probes with the C compiler.
find_dependency(CapnProto)

include(${CMAKE_CURRENT_LIST_DIR}/troupe-targets.cmake)
