pkg_check_modules(storage_libraries REQUIRED IMPORTED_TARGET liblz4 libzstd libxxhash libpcre2-8
  libisal snappy)

troupe_library(troupe_persistence .)
target_link_libraries(troupe_persistence
  PUBLIC troupe_model absl::btree absl::flat_hash_map
  PRIVATE PkgConfig::storage_libraries spdlog::spdlog)
troupe_capnp(troupe_persistence manifest/manifest.capnp)
set_source_files_properties(hfile/reader.cpp PROPERTIES
  COMPILE_DEFINITIONS PROTOZERO_USE_VIEW=std::string_view)

# The archive is a library apart, so that only its users link libcurl.
troupe_sources(archive_sources ./archive)
get_target_property(sources troupe_persistence SOURCES)
list(REMOVE_ITEM sources ${archive_sources})
set_target_properties(troupe_persistence PROPERTIES SOURCES "${sources}")
add_subdirectory(archive)
