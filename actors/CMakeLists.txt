foreach(part runtime sasl client region coordinator security peer gateway telemetry cluster node
    login kerberos hbase_client kafka feed)
  add_subdirectory(${part})
endforeach()
