// A data directory on a real disk.
#pragma once

#include <memory>
#include <string>

#include "persistence/files/file_system.hpp"

namespace troupe {

/// Creates the directory and those above it, durably, unless it exists.
void create_private_directory(const std::string& directory);

/// Creates the directory if need be, private to its owner, and locks it until the result is
/// destroyed. Throws `error` if another process holds it. Files must not outlive the result.
std::unique_ptr<file_system> open_data_directory(const std::string& path);

} // namespace troupe
