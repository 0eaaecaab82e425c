#include "actors/coordinator/auto_split.hpp"

#include <algorithm>

#include "protocol/model/schema_split_policy.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;

/// Operations each second below which no region is worth splitting.
constexpr std::uint64_t busy_load = 1'000;

/// Load on one row, or on keys that only rise, stays in one half. Each such split makes the next
/// wait eight times as long: from 5 s up to about six hours.
std::chrono::seconds busy_time_needed(unsigned futile) {
    return 5s * (1 << (3 * std::min(futile, 4U)));
}

} // namespace

void auto_split::consider(region_id region) {
    const std::optional<region_place> place = shared_.keeper.regions().find(region);
    const std::optional<region_load> load = shared_.keeper.regions().load_of(region);
    if (!place) {
        histories_.erase(region);
        candidates_.set(region, false);
    }
    if (!load) {
        return;
    }
    const bool busy = load->operations_per_second >= busy_load && !shared_.keeper.is_single_node();
    const bool candidate = place->serves() && (busy || is_too_large(*place, *load));
    candidates_.set(region, candidate);
    if (!candidate && !histories_.contains(region)) {
        return;
    }
    history& known = histories_[region];
    known.busy_since =
        busy ? std::optional(known.busy_since.value_or(shared_.now())) : std::nullopt;

    if (!shared_.stopping && cause_to_split(region)) {
        const table_name& name = place->table->schema->name;
        const bool planned = due_.contains(name);
        due_[name].insert(region);
        if (!planned) {
            shared_.in_background("split a region of table " + quote(name.text()),
                                  split_due_regions(name));
        }
    }
}

void auto_split::review() {
    const std::uint64_t load = shared_.keeper.regions().operations();
    if (load >= peak_load_ || shared_.now() - peak_at_ >= 4s) {
        peak_load_ = load;
        peak_at_ = shared_.now();
    }
    for (const region_id region : candidates_.next_slice(128)) {
        consider(region);
    }
}

bool auto_split::is_too_large(const region_place& place, const region_load& load) const {
    return load.stored_bytes >
           split_policy(*place.table->schema)
               .size_limit(place.table->regions.size(), shared_.settings.max_region_size);
}

unsigned auto_split::futile_splits(region_id region) const {
    const history& known = histories_.at(region);
    const census& regions = shared_.keeper.regions();
    if (!regions.find(known.sibling)) {
        return known.futile;
    }
    const auto operations = [&](region_id of) {
        return regions.load_of(of).value_or(region_load{}).operations_per_second;
    };
    return operations(known.sibling) * 10 < operations(region) ? known.futile + 1 : 0;
}

std::optional<split_cause> auto_split::cause_to_split(region_id region) const {
    const std::optional<region_place> place = shared_.keeper.regions().find(region);
    const std::optional<region_load> load = shared_.keeper.regions().load_of(region);
    if (!load || !place->serves() || shared_.moves.contains(region) ||
        !split_obstacle(shared_.contents(), *place->table->schema).empty()) {
        return std::nullopt;
    }
    const history& known = histories_.at(region);
    if (shared_.now() < known.not_before) {
        return std::nullopt;
    }
    if (is_too_large(*place, *load) && known.indivisible_at != load->stored_bytes) {
        return split_cause::size;
    }
    // Pieces of up to half a node's share can be balanced well enough.
    const std::size_t nodes = shared_.nodes.usable().size();
    if (known.busy_since && nodes > 1 &&
        load->operations_per_second * 2 * nodes >
            std::max(peak_load_, shared_.keeper.regions().operations()) &&
        shared_.now() - *known.busy_since >= busy_time_needed(futile_splits(region))) {
        return split_cause::load;
    }
    return std::nullopt;
}

/// Splits together all of the table's regions that fell due while it waited for its turn.
job<> auto_split::split_due_regions(table_name table) {
    const turn held = co_await shared_.tables.take(table.text());
    const std::set<region_id> listed = std::move(due_.extract(table).mapped());
    std::map<split_cause, std::vector<region_id>> due;
    for (const region_id region : listed) {
        if (const std::optional<split_cause> cause = cause_to_split(region)) {
            due[*cause].push_back(region);
            histories_.at(region).not_before = shared_.now() + 30s;
        }
    }
    for (const auto& group : due) {
        shared_.check_running();
        co_await split(group.second, group.first);
    }
}

job<> auto_split::split(std::vector<region_id> regions, split_cause cause) {
    struct parent {
        region_place place;
        std::uint64_t bytes = 0;
        unsigned futile = 0;
    };
    std::vector<parent> parents;
    parents.reserve(regions.size());
    for (const region_id region : regions) {
        parents.push_back({shared_.place_of(region),
                           shared_.keeper.regions().load_of(region)->stored_bytes,
                           futile_splits(region)});
    }
    co_await split_in_halves(shared_, regions, cause);

    for (const parent& each : parents) {
        const region_descriptor& former = each.place.region();
        const table_entry& table = *shared_.contents().table(each.place.table->schema->name);
        const region_descriptor& left = table.region_holding(former.range.start);
        if (left.id != former.id) {
            const region_id right = table.region_holding(left.range.end).id;
            if (cause == split_cause::load) {
                histories_[left.id] = {.futile = each.futile, .sibling = right};
                histories_[right] = {.futile = each.futile, .sibling = left.id};
            }
        } else if (cause == split_cause::size) {
            histories_.at(former.id).indivisible_at = each.bytes;
            histories_.at(former.id).not_before = {};
        } else {
            histories_.at(former.id).futile = each.futile + 1;
            histories_.at(former.id).sibling = {};
            histories_.at(former.id).busy_since = shared_.now();
        }
    }
}

} // namespace troupe
