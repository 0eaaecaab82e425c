#include "actors/coordinator/census.hpp"

namespace troupe {

std::vector<region_id> census::update(const catalog& contents) {
    std::vector<region_id> changed;
    const auto retire = [&](auto& owners, const auto& remaining) {
        for (auto known = owners.begin(); known != owners.end();) {
            if (remaining.contains(known->first)) {
                ++known;
            } else {
                replace(known->second, std::make_shared<table_entry>(), changed);
                known = owners.erase(known);
            }
        }
    };
    retire(tables_, contents.tables);
    retire(snapshots_, contents.snapshots);

    for (const auto& [name, table] : contents.tables) {
        replace(tables_[name], table, changed);
    }
    for (const auto& [name, snapshot] : contents.snapshots) {
        owner& holder = snapshots_[name];
        holder.snapshot = name;
        replace(holder, snapshot.table, changed);
    }
    return changed;
}

void census::replace(owner& holder, const table_entry_ptr& next, std::vector<region_id>& changed) {
    if (holder.table == next) {
        return;
    }
    const table_entry_ptr before = holder.table ? holder.table : std::make_shared<table_entry>();
    const bool alike = before->schema == next->schema && before->enabled == next->enabled;
    const auto& regions = next->regions;
    std::size_t index = 0;
    const auto add = [&] {
        records_[regions[index].id] = {&holder, index};
        count(regions[index], 1);
        changed.push_back(regions[index++].id);
    };

    for (std::size_t earlier = 0; earlier < before->regions.size(); ++earlier) {
        const region_descriptor& old = before->regions[earlier];
        while (index < regions.size() && regions[index].id != old.id &&
               regions[index].range.start < old.range.start) {
            add();
        }
        if (index == regions.size() || regions[index].id != old.id) {
            count(old, -1);
            records_.erase(old.id);
            changed.push_back(old.id);
            continue;
        }
        if (index != earlier) {
            records_.at(old.id).index = index;
        }
        const region_descriptor& kept = regions[index++];
        if (!alike || kept.revision != old.revision || kept.epoch != old.epoch ||
            kept.assigned != old.assigned) {
            count(old, -1);
            // Nodes report only the regions that serve.
            if (auto& load = records_.at(old.id).load; load && !(next->enabled && kept.assigned)) {
                load->operations_per_second = 0;
            }
            count(kept, 1);
            changed.push_back(old.id);
        }
    }
    while (index < regions.size()) {
        add();
    }
    holder.table = next;
}

void census::count(const region_descriptor& region, int sign) {
    for (const replica& copy : region.replicas) {
        node_tally& tally = nodes_[copy.node];
        if (sign > 0) {
            tally.regions.insert(region.id);
        } else {
            tally.regions.erase(region.id);
        }
        tally.catching_up += copy.in_sync ? 0 : sign;
    }
    nodes_[region.primary()].primaries += sign;
    count_load(region, sign);
}

void census::count_load(const region_descriptor& region, int sign) {
    const std::optional<region_load>& load = records_.at(region.id).load;
    if (!load) {
        return;
    }
    for (const replica& copy : region.replicas) {
        nodes_[copy.node].bytes += sign * load->stored_bytes;
    }
    nodes_[region.primary()].operations += sign * load->operations_per_second;
    operations_ += sign * load->operations_per_second;
}

void census::measure(const region_load& load) {
    record& known = records_.at(load.region);
    const region_descriptor& region = known.holder->table->regions[known.index];
    count_load(region, -1);
    known.load = load;
    count_load(region, 1);
}

std::optional<region_place> census::find(region_id region) const {
    const auto found = records_.find(region);
    if (found == records_.end()) {
        return std::nullopt;
    }
    const record& known = found->second;
    return region_place{known.holder->table, known.index, known.holder->snapshot};
}

std::optional<region_load> census::load_of(region_id region) const {
    const auto found = records_.find(region);
    return found == records_.end() ? std::nullopt : found->second.load;
}

const node_tally& census::of(node_id node) const {
    static const node_tally empty;
    const auto found = nodes_.find(node);
    return found == nodes_.end() ? empty : found->second;
}

} // namespace troupe
