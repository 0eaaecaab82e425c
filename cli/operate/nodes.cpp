#include "cli/operate/nodes.hpp"

#include <algorithm>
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

holdings holdings_of(const catalog& contents, node_id node) {
    const auto is_active = [&](node_id id) {
        const auto found = contents.nodes.find(id);
        return found != contents.nodes.end() && found->second.state == node_state::active;
    };
    const auto active = std::ranges::count_if(
        contents.nodes, [&](const auto& each) { return is_active(each.first); });
    holdings held;
    const auto add = [&](const table_entry& table) {
        const auto wanted = static_cast<std::ptrdiff_t>(table.schema->settings.copies);
        for (const region_descriptor& region : table.regions) {
            if (region.replica_on(node) != nullptr) {
                ++held.copies;
                held.movable +=
                    active >= wanted || (active > 0 && region.primary() == node) ? 1 : 0;
            }
        }
    };
    for (const auto& [name, table] : contents.tables) {
        add(*table);
    }
    for (const auto& [name, snapshot] : contents.snapshots) {
        add(*snapshot.table);
    }
    return held;
}

std::string counted(std::size_t number, std::string_view one, std::string_view several) {
    return fmt::format("{} {}", number, number == 1 ? one : several);
}

} // namespace troupe
