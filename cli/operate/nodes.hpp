// How an operator names a node, and what it holds.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "protocol/model/catalog.hpp"

namespace troupe {

/// Sixteen hexadecimal digits.
std::string id_text(node_id node);

/// That of its native port.
std::string address_of(const node_entry& node);

/// By its id, its address, or its host if it is alone there. Throws `error` if none matches.
node_id find_node(const catalog& contents, std::string_view name);

/// Among the regions of all tables and snapshots.
std::size_t copies_on(const catalog& contents, node_id node);

/// Such as `1 node` and `3 nodes`.
std::string counted(std::size_t number, std::string_view one, std::string_view several);

} // namespace troupe
