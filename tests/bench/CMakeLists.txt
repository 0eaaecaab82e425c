add_executable(bench_engine engine.cpp)
if(NOT TROUPE_SANITIZE)
  target_link_libraries(bench_engine PRIVATE
    -Wl,--no-as-needed ${MIMALLOC_LIBRARY} -Wl,--as-needed)
endif()
target_link_libraries(bench_engine PRIVATE troupe_persistence fmt::fmt)
