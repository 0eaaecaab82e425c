foreach(wire native hbase http tables)
  add_subdirectory(${wire})
endforeach()
