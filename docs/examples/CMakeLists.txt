cmake_minimum_required(VERSION 3.25)
project(troupe_examples LANGUAGES CXX)

# A project that holds Troupe's sources calls add_subdirectory on them instead.
if(NOT TARGET troupe::client)
  find_package(troupe REQUIRED)
endif()

add_executable(example_plain plain.cpp)
target_link_libraries(example_plain PRIVATE troupe::client)

add_executable(example_actors actors.cpp)
target_link_libraries(example_actors PRIVATE troupe::client)
