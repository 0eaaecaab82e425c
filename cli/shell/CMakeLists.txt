find_library(MRUBY_LIBRARY mruby REQUIRED)
find_program(MRUBY_COMPILER mrbc REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
pkg_check_modules(shell_pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)

# In the order in which they are loaded.
set(ruby_sources
  ruby/core.rb ruby/regexp.rb ruby/errors.rb ruby/options.rb ruby/server.rb ruby/reads.rb
  ruby/writes.rb ruby/attributes.rb ruby/description.rb ruby/schema_change.rb ruby/servers.rb
  ruby/regions.rb ruby/shell.rb ruby/commands/general.rb ruby/commands/tables.rb
  ruby/commands/namespaces.rb ruby/commands/data.rb ruby/commands/aggregates.rb
  ruby/commands/snapshots.rb ruby/commands/servers.rb ruby/commands/regions.rb
  ruby/commands/security.rb
  ruby/commands/peers.rb
  ruby/commands/switches.rb ruby/commands/unserved.rb ruby/table.rb ruby/java.rb
  ruby/java_bytes.rb ruby/java_dates.rb ruby/top_level.rb)
set(bytecode ${CMAKE_CURRENT_BINARY_DIR}/bytecode.c)
add_custom_command(
  OUTPUT ${bytecode}
  COMMAND ${MRUBY_COMPILER} -B troupe_shell_bytecode -o ${bytecode} ${ruby_sources}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${ruby_sources})

troupe_library(troupe_shell .)
target_sources(troupe_shell PRIVATE ${bytecode})
# Debian ships no table of mruby's preallocated symbols.
target_compile_definitions(troupe_shell PRIVATE MRB_NO_PRESYM)
target_link_libraries(troupe_shell PRIVATE
  troupe_client troupe_model troupe_hbase ${MRUBY_LIBRARY} PkgConfig::libedit PkgConfig::shell_pcre2
  absl::time)
