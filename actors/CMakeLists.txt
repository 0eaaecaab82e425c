foreach(part runtime client region coordinator peer gateway telemetry cluster node)
  add_subdirectory(${part})
endforeach()
