// How the catalog changes when a node starts.
#pragma once

#include <optional>
#include <string>

#include "protocol/model/catalog.hpp"

namespace troupe {

struct enrolment {
    node_id node{};
    node_entry entry;
    node_id replaces{}; ///< A node whose data is gone, besides any at the same address.
};

/// The next version. The regions that the node leads start a new epoch, since it has forgotten what
/// it sent and held. Throws `error` (data_damaged) if it takes the place of a region's only copy.
catalog enrol(catalog contents, const enrolment& joining);

/// Makes a single node's catalog that of a cluster, with the node as each region's only replica.
catalog give_all_to(catalog contents, node_id node);

/// Zero if there is none, but for lost ones.
node_id node_at(const catalog& contents, const node_entry& place);

/// The name of a table of which the node has the only in-sync copy of some region.
std::optional<std::string> sole_copy_on(const catalog& contents, node_id node);

} // namespace troupe
