foreach(part runtime client region coordinator peer gateway telemetry node)
  add_subdirectory(${part})
endforeach()
