#include "cli/operate/nodes.hpp"

#include <vector>

#include <fmt/core.h>

#include "protocol/model/error.hpp"
#include "protocol/native/codec.hpp"

namespace troupe {

std::string id_text(node_id node) {
    return fmt::format("{:016x}", raw(node));
}

std::string address_of(const node_entry& node) {
    return node.address(native::default_port);
}

node_id find_node(const catalog& contents, std::string_view name) {
    if (contents.nodes.empty()) {
        throw error(error_code::invalid_argument, "this is a single node, not a cluster");
    }
    std::vector<node_id> matches;
    for (const auto& [id, node] : contents.nodes) {
        // A lost node's address is its successor's.
        const bool lives_there =
            node.state != node_state::lost && (address_of(node) == name || node.host == name);
        if (lives_there || id_text(id) == name) {
            matches.push_back(id);
        }
    }
    if (matches.size() != 1) {
        throw error(
            error_code::invalid_argument,
            fmt::format("{} names {}; give the address or the id that `troupe status` shows",
                        quote(name), matches.empty() ? "no node" : "several nodes"));
    }
    return matches.front();
}

std::size_t copies_on(const catalog& contents, node_id node) {
    std::size_t copies = 0;
    const auto add = [&](const table_entry& table) {
        for (const region_descriptor& region : table.regions) {
            copies += region.replica_on(node) != nullptr ? 1 : 0;
        }
    };
    for (const auto& [name, table] : contents.tables) {
        add(*table);
    }
    for (const auto& [name, snapshot] : contents.snapshots) {
        add(*snapshot.table);
    }
    return copies;
}

std::string counted(std::size_t number, std::string_view one, std::string_view several) {
    return fmt::format("{} {}", number, number == 1 ? one : several);
}

} // namespace troupe
