# How every target of the project is compiled.

# Designated initialisers that leave members at their defaults are the project's habit.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(TROUPE_SANITIZE)
  # CAF's header binds a null reference when it spawns a function that has no arguments.
  set(sanitizer_flags "-fsanitize=${TROUPE_SANITIZE} -fno-sanitize=null")
  add_compile_options("SHELL:${sanitizer_flags}" -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TROUPE_SANITIZE})
endif()
if(TROUPE_FUZZ)
  # A precompiled header may come from ccache, with another time.
  add_compile_options(-fsanitize=fuzzer-no-link "SHELL:-Xclang -fno-pch-timestamp")
endif()

# troupe_sources(VARIABLE FOLDER...): the .cpp files in the folders and below them.
function(troupe_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# troupe_library(NAME FOLDER...): a static library of the sources in the folders.
function(troupe_library name)
  troupe_sources(sources ${ARGN})
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${name} PRIVATE -fno-semantic-interposition)
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_include_directories(${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/troupe>)
  target_include_directories(${name} SYSTEM PUBLIC
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>)
  target_link_libraries(${name} PRIVATE fmt::fmt)
  if(TROUPE_FUZZ)
    target_precompile_headers(${name} PRIVATE <algorithm> <chrono> <functional> <map> <memory>
      <optional> <ranges> <string> <variant> <vector> ${PROJECT_SOURCE_DIR}/.ci/tidy_prelude.hpp)
  endif()
endfunction()

# troupe_capnp(TARGET SCHEMA): compiles a schema, to be included as "folder/name.capnp.h".
function(troupe_capnp target schema)
  cmake_path(ABSOLUTE_PATH schema)
  cmake_path(RELATIVE_PATH schema BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE relative)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${generated})
  add_custom_command(
    OUTPUT ${generated}/${relative}.c++ ${generated}/${relative}.h
    COMMAND capnp compile -oc++:${generated} -I. ${relative}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DEPENDS ${schema})
  target_sources(${target} PRIVATE ${generated}/${relative}.c++)
  target_link_libraries(${target} PRIVATE CapnProto::capnp)
endfunction()
