find_package(tomlplusplus REQUIRED)

troupe_library(troupe_client .)
target_link_libraries(troupe_client PUBLIC troupe_model troupe_runtime
                                    PRIVATE troupe_sasl troupe_native tomlplusplus::tomlplusplus)
add_library(troupe::client ALIAS troupe_client)

# The package `troupe`: `cmake --install BUILD --component client`.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/troupe)
set(libraries client sasl runtime native model)
foreach(library ${libraries})
  set_target_properties(troupe_${library} PROPERTIES EXPORT_NAME ${library})
  install(TARGETS troupe_${library} EXPORT troupe COMPONENT client)
endforeach()
install(EXPORT troupe NAMESPACE troupe:: FILE troupe-targets.cmake
        DESTINATION ${package_folder} COMPONENT client)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(troupe-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES troupe-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/troupe-config-version.cmake
        DESTINATION ${package_folder} COMPONENT client)

set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/troupe)
install(FILES client.hpp client_actor.hpp client_settings.hpp credentials.hpp operations.hpp
              permissions.hpp subscription.hpp
        DESTINATION ${header_folder}/actors/client COMPONENT client)
install(FILES ../runtime/local_message.hpp
        DESTINATION ${header_folder}/actors/runtime COMPONENT client)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/protocol/model ${PROJECT_SOURCE_DIR}/protocol/filter_language
        DESTINATION ${header_folder}/protocol COMPONENT client FILES_MATCHING PATTERN *.hpp)
