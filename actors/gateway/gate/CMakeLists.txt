troupe_library(troupe_gateway_gate .)
target_link_libraries(troupe_gateway_gate PUBLIC troupe_runtime PRIVATE spdlog::spdlog)
