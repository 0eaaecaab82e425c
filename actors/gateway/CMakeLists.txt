foreach(wire native hbase http tables thrift)
  add_subdirectory(${wire})
endforeach()
