// Reads certificates, keys and secrets.
#pragma once

#include <string>
#include <string_view>

namespace troupe {

/// All of a file or a pipe, up to 4 MiB. `what` names it in the `error`, such as "the key".
std::string read_small_file(const std::string& path, std::string_view what);

/// The file's one line, without its end. Throws `error` if it is empty or has more.
std::string read_secret(const std::string& path, std::string_view what);

} // namespace troupe
