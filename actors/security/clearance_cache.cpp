#include "actors/security/clearance_cache.hpp"

#include <fmt/core.h>

namespace troupe::security {

namespace {

constexpr std::size_t entries_between_sweeps = 256;
constexpr std::size_t max_regions_noted = 1 << 20;

error not_serving(region_id region) {
    return {error_code::region_not_serving,
            fmt::format("region {} is not of any table; look it up again", raw(region))};
}

} // namespace

void clearance_cache::refresh() {
    catalog_ptr newest = node_.catalog();
    if (!contents_ || newest->security != contents_->security) {
        entries_.clear();
        regions_noted_ = 0;
    }
    contents_ = std::move(newest);
}

clearance_cache::entry& clearance_cache::entry_of(const principal_ptr& who) {
    if (!contents_ || contents_->version != node_.catalog_version()) [[unlikely]] {
        refresh();
    }
    const auto found = entries_.find(who.get());
    if (found != entries_.end() && !has_expired(*who)) [[likely]] {
        return found->second;
    }
    if (entries_.size() >= next_sweep_) {
        // The entry and its clearance are all that still refer to a closed connection's principal.
        absl::erase_if(entries_, [](const auto& each) { return each.second.who.use_count() <= 2; });
        next_sweep_ = (entries_.size() * 2) + entries_between_sweeps;
    }
    clearance_ptr admitted = admit(rules_, *contents_, who);
    const rights global = admitted->on({});
    return entries_[who.get()] = {who, std::move(admitted), global};
}

rights clearance_cache::on_table_of(const principal_ptr& who, region_id region) {
    if (regions_noted_ > max_regions_noted) [[unlikely]] {
        contents_.reset();
    }
    entry& known = entry_of(who);
    if (has_all(known.global, rights::read | rights::write)) {
        return known.global;
    }
    if (const auto found = known.by_region.find(region); found != known.by_region.end()) {
        return found->second;
    }
    const rights held = known.rights_held->on(scope::of(schema_of(region)->name));
    known.by_region.emplace(region, held);
    ++regions_noted_;
    return held;
}

region_owner_ptr clearance_cache::owner_of(region_id region) {
    region_owner_ptr owner = regions_.find(*contents_, region);
    return owner ? owner : throw not_serving(region);
}

std::shared_ptr<const table_schema> clearance_cache::schema_of(region_id region) {
    const region_owner_ptr owner = owner_of(region);
    const auto table = contents_->tables.find(owner->table);
    if (table == contents_->tables.end() || !owner->snapshot.empty()) {
        throw not_serving(region);
    }
    return table->second->schema;
}

} // namespace troupe::security
