find_package(Boost 1.81 REQUIRED COMPONENTS unit_test_framework)

add_library(troupe_test_main OBJECT main.cpp)
target_link_libraries(troupe_test_main PUBLIC Boost::unit_test_framework fmt::fmt)
target_include_directories(troupe_test_main PRIVATE ${PROJECT_SOURCE_DIR})

# troupe_test(LIBRARY...): one Boost.Test program, test_FOLDER, of the calling folder's sources.
function(troupe_test)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${folder} ${sources})
  # Test code compiles several times faster unoptimised; the code under test stays optimised.
  target_compile_options(test_${folder} PRIVATE -O0)
  target_link_libraries(test_${folder} PRIVATE troupe_test_main ${ARGN})
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
