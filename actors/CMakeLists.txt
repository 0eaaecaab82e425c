foreach(part runtime client region coordinator security peer gateway telemetry cluster node login
    hbase_client kafka feed)
  add_subdirectory(${part})
endforeach()
