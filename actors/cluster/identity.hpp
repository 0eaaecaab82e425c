// The file `identity`, which ties a data directory to one node of one cluster.
#pragma once

#include <optional>
#include <string>

#include "persistence/files/file_system.hpp"
#include "protocol/model/ids.hpp"

namespace troupe {

inline constexpr const char* identity_file = "identity";

struct identity {
    std::string cluster_id;
    node_id node{};
    stamp started{}; ///< Written before the node enrols, so never earlier than the catalog's.
};

/// Nothing if there is no such file. Throws `error` (data_damaged or unsupported).
std::optional<identity> read_identity(file_system& files);

/// Durable on return.
void write_identity(file_system& files, const identity& contents);

} // namespace troupe
