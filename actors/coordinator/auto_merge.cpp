#include "actors/coordinator/auto_merge.hpp"

#include <algorithm>

#include "protocol/model/schema_split_policy.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;

constexpr auto idle_time_needed = 10min;
constexpr std::uint64_t idle_load = 10; ///< Operations each second.
constexpr std::uint64_t tiny_size = 32 << 20;
constexpr std::size_t most_at_once = 8;

} // namespace

void auto_merge::note_change(region_id region) {
    const std::optional<region_place> place = shared_.keeper.regions().find(region);
    boundaries_.set(region,
                    place && place->serves() && place->index > 0 && !place->region().chosen_start);
    if (!place) {
        active_at_.erase(region);
    }
}

/// Call it before the census takes the load: the last one held until now.
void auto_merge::note_load(const region_load& load) {
    const std::optional<region_load> last = shared_.keeper.regions().load_of(load.region);
    if (!last || last->operations_per_second >= idle_load) {
        active_at_[load.region] = shared_.now();
    }
}

bool auto_merge::is_idle(const region_descriptor& region) const {
    const std::optional<region_load> load = shared_.keeper.regions().load_of(region.id);
    return load && region.assigned && load->operations_per_second < idle_load &&
           shared_.now() - active_at_.at(region.id) >= idle_time_needed &&
           !merging_.contains(region.id) && !shared_.moves.contains(region.id) &&
           std::ranges::all_of(
               region.replicas,
               [&](const replica& copy) { return shared_.nodes.is_sound(copy, region.id); });
}

bool auto_merge::should_join_left(const region_place& place) const {
    const table_entry& table = *place.table;
    const region_descriptor& left = table.regions[place.index - 1];
    if (!is_idle(left) || !is_idle(place.region()) ||
        !merge_obstacle(shared_.contents(), *table.schema).empty()) {
        return false;
    }
    std::uint64_t bytes = 0;
    for (const region_id region : {left.id, place.region().id}) {
        const region_load load = shared_.keeper.regions().load_of(region).value();
        bytes += load.stored_bytes + load.memstore_bytes;
    }
    const std::uint64_t limit =
        split_policy(*table.schema)
            .size_limit(table.regions.size() - 1, shared_.settings.max_region_size);
    return bytes <= std::min(tiny_size, limit / 4);
}

void auto_merge::review() {
    if (shared_.now() < next_sweep_ ||
        !shared_.contents().switches.at(cluster_switch::normalizer)) {
        return;
    }
    next_sweep_ = shared_.now() + 5s;
    for (const region_id region : boundaries_.next_slice(2'000)) {
        const region_place place = shared_.place_of(region);
        if (merging_.size() < 2 * most_at_once && should_join_left(place)) {
            const std::vector<region_id> pair{place.table->regions[place.index - 1].id, region};
            merging_.insert(pair.begin(), pair.end());
            shared_.in_background("merge " + region_name(place), merge(pair));
        }
    }
}

job<> auto_merge::merge(std::vector<region_id> regions) {
    std::optional<error> failure;
    try {
        co_await merge_regions(shared_, regions, "since they are tiny and idle");
    } catch (const error& refusal) {
        failure = refusal;
    }
    for (const region_id region : regions) {
        merging_.erase(region);
        if (const auto found = active_at_.find(region); found != active_at_.end()) {
            found->second = shared_.now();
        }
    }
    if (failure) {
        throw error(*failure);
    }
}

} // namespace troupe
