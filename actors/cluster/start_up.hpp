// Opens a data directory, as a single node or as a member of a cluster. It blocks.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "actors/cluster/node_storage.hpp"
#include "actors/coordinator/catalog_store.hpp"

namespace troupe {

struct start_up {
    file_system& files;
    catalog_store& store;
    const node_settings& settings;
    stamp now{};
    std::function<std::uint64_t()> random;
    std::function<void(const std::string&)> warn;
};

struct opened_node {
    std::unique_ptr<node_storage> storage;
    catalog_ptr catalog;
    stamp started{};
};

/// `store` is the directory's own catalog file. Throws `error` if the directory is damaged, or
/// belongs to a cluster.
opened_node open_single_node(const start_up& given);

/// Enrols the node, founding the cluster if there is none. A damaged directory is set aside if
/// other nodes hold all that it did. After an `error` with the remedy back_off or outcome_unknown,
/// as when the store is out of reach, it may be called again.
opened_node join_cluster(const start_up& given);

} // namespace troupe
