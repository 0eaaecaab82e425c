foreach(part runtime client region coordinator peer gateway node)
  add_subdirectory(${part})
endforeach()
