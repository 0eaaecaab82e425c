find_package(Protobuf REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

troupe_library(troupe_hbase .)
target_link_libraries(troupe_hbase
  PUBLIC troupe_model protobuf::libprotobuf-lite absl::flat_hash_map
  PRIVATE OpenSSL::Crypto)
target_compile_definitions(troupe_hbase PUBLIC PROTOZERO_USE_VIEW=std::string_view)

# Each schema is included as "protocol/hbase/name.pb.h".
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB schemas CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.proto)
foreach(schema ${schemas})
  string(REPLACE .proto .pb stem ${generated}/${schema})
  add_custom_command(
    OUTPUT ${stem}.cc ${stem}.h
    COMMAND protobuf::protoc --cpp_out=lite:${generated} -I. ${schema}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DEPENDS ${PROJECT_SOURCE_DIR}/${schema})
  target_sources(troupe_hbase PRIVATE ${stem}.cc)
  # No generated code is on the data path, and it compiles twice as fast this way.
  set_source_files_properties(${stem}.cc PROPERTIES COMPILE_OPTIONS -O1)
endforeach()
