foreach(part runtime client region coordinator security peer gateway telemetry cluster node login)
  add_subdirectory(${part})
endforeach()
