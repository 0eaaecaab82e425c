troupe_library(troupe_model model filter_language)
troupe_capnp(troupe_model model/catalog.capnp)

add_subdirectory(native)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(hbase)
  add_subdirectory(thrift)
  add_subdirectory(peer)
endif()
