find_package(PkgConfig REQUIRED)
pkg_check_modules(thrift REQUIRED IMPORTED_TARGET GLOBAL thrift)

troupe_library(troupe_thrift .)
target_link_libraries(troupe_thrift PUBLIC troupe_hbase PkgConfig::thrift)
if(TROUPE_SANITIZE MATCHES undefined)
  # Thrift's headers cast any byte to their enumeration of types, and leave the check to the caller.
  set_source_files_properties(call_finder.cpp reader.cpp
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=enum)
endif()

# Each schema is included as "protocol/thrift/name_types.h".
set(generated ${PROJECT_BINARY_DIR}/generated/protocol/thrift)
file(MAKE_DIRECTORY ${generated})
foreach(schema one two)
  set(stem ${generated}/${schema}_types)
  add_custom_command(
    OUTPUT ${stem}.cpp ${stem}.h
    COMMAND thrift --allow-64bit-consts
            --gen cpp:moveable_types,no_default_operators,no_ostream_operators
            -out ${generated} ${CMAKE_CURRENT_SOURCE_DIR}/${schema}.thrift
    DEPENDS ${schema}.thrift)
  target_sources(troupe_thrift PRIVATE ${stem}.cpp)
endforeach()
