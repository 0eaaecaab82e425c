// A client's options from its surroundings, as every `troupe` command reads them.
#pragma once

#include <map>
#include <string>

#include "actors/client/client.hpp"

namespace troupe {

/// By the names that the client file uses: `connect`, `tls`, `ca`, `cert`, `cert_key`, `user`,
/// `password_file` and `token_file`. `client_file` names that file.
using client_settings = std::map<std::string, std::string>;

/// Takes `given` over the variables `TROUPE_CONNECT` and so on, and those over the client file.
/// Throws `error` for a setting that is unknown, unreadable or at odds with another.
client_options read_client_options(const client_settings& given = {});

/// From the file alone, as for another cluster than the one that the variables are meant for.
client_options read_client_file(const std::string& path);

} // namespace troupe
