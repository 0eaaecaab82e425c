// `troupe copy`: tables from HBase to Troupe, back, or between two of a kind.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "actors/client/client.hpp"
#include "actors/hbase_client/wire.hpp"

namespace troupe {

struct copy_options {
    /// Each is the address of an HBase or a Troupe, or a client file. Empty for `connection`.
    std::string from;
    std::string to;
    client_options connection;
    hbase::client_login hbase;

    std::vector<std::string> tables; ///< `TABLE`, `TABLE=NEW_NAME` or `NAMESPACE:*`. Empty for all.
    std::vector<std::string> dropped_attributes;
    std::optional<std::int64_t> since; ///< Stamps from this one on.
    std::optional<std::int64_t> until; ///< Stamps before this one.
    bool merge = false;                ///< A target may hold rows already.
    bool visible_only = false;         ///< The source is not asked whether its user may read all.

    bool schema_only = false;
    bool verify_only = false;
    bool no_verify = false;

    unsigned parallel = 8;
    unsigned timeout_seconds = 300;
    std::string checkpoint; ///< Empty for a file in the current folder, named after the copy.
};

/// 0 if all is done, and 2 if the tables differ. Throws `error` if it has to stop.
int run_copy(const copy_options& options);

} // namespace troupe
