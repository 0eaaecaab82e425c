foreach(wire gate native hbase http rest tables thrift)
  add_subdirectory(${wire})
endforeach()
