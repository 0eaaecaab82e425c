#include "actors/cluster/enrolment.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/cluster/catalog_regions.hpp"
#include "actors/cluster/election.hpp"

namespace troupe {

namespace {

/// Changes the regions that `primary` leads.
template <class Change>
void change_regions(catalog& contents, node_id primary, const Change& change) {
    const auto change_table = [&](table_entry_ptr& table) {
        if (std::ranges::count(table->regions, primary, &region_descriptor::primary) != 0) {
            const auto next = std::make_shared<table_entry>(*table);
            for (region_descriptor& region : next->regions) {
                if (region.primary() == primary) {
                    change(region);
                }
            }
            table = next;
        }
    };
    for (auto& [name, table] : contents.tables) {
        change_table(table);
    }
    for (auto& [name, snapshot] : contents.snapshots) {
        change_table(snapshot.table);
    }
}

} // namespace

catalog give_all_to(catalog contents, node_id node) {
    change_regions(contents, node_id{},
                   [node](region_descriptor& region) { region.replicas = {{node}}; });
    return contents;
}

node_id node_at(const catalog& contents, const node_entry& place) {
    for (const auto& [node, entry] : contents.nodes) {
        if (entry.host == place.host && entry.port_offset == place.port_offset &&
            entry.state != node_state::lost) {
            return node;
        }
    }
    return {};
}

std::optional<std::string> sole_copy_on(const catalog& contents, node_id node) {
    const auto stands_in = [&](const replica& copy) {
        return copy.in_sync && copy.node != node &&
               contents.nodes.at(copy.node).state != node_state::lost;
    };
    std::optional<std::string> table;
    for_each_region(contents, [&](const listed_region& region) {
        if (region.descriptor.replica_on(node) != nullptr &&
            std::ranges::none_of(region.descriptor.replicas, stands_in)) {
            table = region.table->schema->name.text();
        }
    });
    return table;
}

catalog enrol(catalog contents, const enrolment& joining) {
    ++contents.version;
    const auto before = contents.nodes.find(joining.node);
    const bool is_new = before == contents.nodes.end();
    const bool drains = !is_new && before->second.state == node_state::draining;
    for (const node_id gone :
         {joining.replaces, is_new ? node_at(contents, joining.entry) : node_id{}}) {
        if (!contents.nodes.contains(gone)) {
            continue;
        }
        if (const auto table = sole_copy_on(contents, gone)) {
            throw error(
                error_code::data_damaged,
                fmt::format("the data directory is not the one that this address had, which "
                            "holds the only up-to-date copy of part of table '{}'; put it "
                            "back, or drop the table",
                            *table));
        }
        contents.nodes.at(gone).state = node_state::lost;
    }
    node_entry& entry = contents.nodes[joining.node] = joining.entry;
    entry.state = drains ? node_state::draining : node_state::active;

    change_regions(contents, joining.node, [](region_descriptor& region) {
        region.epoch = successor(region.epoch);
        ++region.revision;
    });
    const auto coordinator = contents.nodes.find(contents.coordinator);
    if (coordinator == contents.nodes.end() || coordinator->first == joining.node ||
        coordinator->second.state == node_state::lost) {
        take_over(contents, joining.node);
    }
    return contents;
}

} // namespace troupe
