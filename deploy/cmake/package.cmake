# The Debian packages: `troupe`, with its service, and `libtroupe-dev`, the C++ client.

set(debian ${PROJECT_SOURCE_DIR}/deploy/debian)
set(manual_page ${PROJECT_BINARY_DIR}/troupe.1.gz)
add_custom_command(
  OUTPUT ${manual_page}
  COMMAND ${debian}/manual $<TARGET_FILE:troupe> ${manual_page}
  DEPENDS troupe ${debian}/manual)
add_custom_target(manual DEPENDS ${manual_page})

# Some of these places are absolute, so a plain `cmake --install` leaves them out.
set(for_debian COMPONENT service EXCLUDE_FROM_ALL)
install(FILES ${debian}/troupe.service DESTINATION /lib/systemd/system ${for_debian})
install(FILES ${debian}/troupe.toml DESTINATION /etc/troupe ${for_debian})
install(FILES ${debian}/completion.bash RENAME troupe
        DESTINATION share/bash-completion/completions ${for_debian})
install(FILES ${manual_page} DESTINATION share/man/man1 ${for_debian})
install(FILES ${debian}/copyright README.md CHANGELOG.md DESTINATION share/doc/troupe
        ${for_debian})
install(DIRECTORY docs DESTINATION share/doc/troupe ${for_debian})
install(DIRECTORY deploy/monitoring DESTINATION share/troupe ${for_debian})
install(FILES ${debian}/copyright DESTINATION share/doc/libtroupe-dev
        COMPONENT client_notes EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Troupe's maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "wide-column data grid that replaces Apache HBase")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL server service client client_notes)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_NODE_PACKAGE_NAME troupe)
set(CPACK_DEBIAN_NODE_PACKAGE_SECTION database)
set(CPACK_DEBIAN_NODE_DESCRIPTION "The server, its shell and its tools, in one program.")
set(CPACK_DEBIAN_NODE_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_NODE_PACKAGE_DEPENDS "adduser, init-system-helpers, ca-certificates")
# For logging in to Kafka by Kerberos.
set(CPACK_DEBIAN_NODE_PACKAGE_SUGGESTS libsasl2-modules-gssapi-mit)
set(CPACK_DEBIAN_NODE_PACKAGE_CONTROL_EXTRA
    ${debian}/conffiles ${debian}/postinst ${debian}/prerm ${debian}/postrm)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libtroupe-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The C++ client's headers, libraries and CMake package.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
    "capnproto, libcaf-dev, libcapnp-dev, libfmt-dev, libkrb5-dev, libssl-dev, libtomlplusplus-dev, pkg-config")

include(CPack)
cpack_add_component(server GROUP node)
cpack_add_component(service GROUP node)
cpack_add_component(client GROUP library)
cpack_add_component(client_notes GROUP library)
cpack_add_component_group(node)
cpack_add_component_group(library)
