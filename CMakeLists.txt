cmake_minimum_required(VERSION 3.25)
file(STRINGS protocol/model/version.hpp version_line REGEX "version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(troupe VERSION ${version} LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(TROUPE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TROUPE_FUZZ "Instrument the code for libFuzzer, with Clang" OFF)
set(TROUPE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(deploy/cmake/targets.cmake)

find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_package(CapnProto REQUIRED)
find_package(fmt REQUIRED)

# Within another project, only the client library is built.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_subdirectory(protocol)
  add_subdirectory(actors/runtime)
  add_subdirectory(actors/sasl)
  add_subdirectory(actors/client)
  return()
endif()

find_package(PkgConfig REQUIRED)
find_package(spdlog REQUIRED)
find_package(absl REQUIRED)

add_subdirectory(protocol)
add_subdirectory(persistence)
add_subdirectory(actors)
add_subdirectory(cli)
include(deploy/cmake/package.cmake)

if(TROUPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
