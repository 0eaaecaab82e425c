troupe_library(troupe_model model filter_language)
troupe_capnp(troupe_model model/catalog.capnp)

foreach(wire native hbase)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${wire}/CMakeLists.txt)
    add_subdirectory(${wire})
  endif()
endforeach()
