foreach(part serve secure operate user shell transfer copy kafka tail backup bench)
  add_subdirectory(${part})
endforeach()

# CLI11 is slow to optimise, but the linker takes the whole program's std::string from these files.
troupe_sources(subcommands command_line)
add_executable(troupe main.cpp ${subcommands})
if(NOT TROUPE_SANITIZE)
  # First among the libraries, so that it replaces malloc for all of them.
  find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
  target_link_libraries(troupe PRIVATE -Wl,--no-as-needed ${MIMALLOC_LIBRARY} -Wl,--as-needed)
endif()
target_link_libraries(troupe PRIVATE
  troupe_model troupe_serve troupe_secure troupe_operate troupe_user troupe_shell troupe_transfer
  troupe_copy troupe_kafka_import troupe_tail troupe_backup troupe_bench)
install(TARGETS troupe COMPONENT server)
