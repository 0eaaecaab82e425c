troupe_test(troupe_gateway_rest)
add_dependencies(test_rest troupe)

# The built server, through Python's own HTTP client.
add_test(NAME rest_over_http
  COMMAND ${CMAKE_COMMAND} -E env TROUPE=$<TARGET_FILE:troupe>
    python3 -B -m unittest discover --pattern *_test.py
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
