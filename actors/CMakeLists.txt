foreach(part runtime client region coordinator gateway node)
  add_subdirectory(${part})
endforeach()
