foreach(part runtime client region coordinator security peer gateway telemetry cluster node)
  add_subdirectory(${part})
endforeach()
