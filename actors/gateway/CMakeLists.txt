foreach(wire native hbase http)
  add_subdirectory(${wire})
endforeach()
