// The settings that AWS's own tools would use, from the environment and from `~/.aws`. No metadata
// service is asked, and no program is run.
#pragma once

#include <string>

#include "persistence/archive/object_store.hpp"

namespace troupe {

struct aws_profile {
    std::string key;
    std::string secret;
    std::string token;       ///< Empty unless the credentials are temporary.
    std::string region;      ///< us-east-1 unless one is given.
    std::string endpoint;    ///< Empty for AWS itself.
    std::string authorities; ///< Empty for the system's.
};

/// Throws `error` (invalid_argument) if there are no credentials.
aws_profile find_aws_profile(const store_options& options);

} // namespace troupe
