foreach(wire native hbase)
  add_subdirectory(${wire})
endforeach()
