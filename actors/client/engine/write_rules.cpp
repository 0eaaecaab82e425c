#include "actors/client/engine/write_rules.hpp"

#include <algorithm>
#include <random>

namespace troupe::engine {

namespace {

bool is_repeatable(const mutation& change) {
    if (change.kind != mutation_kind::remove) {
        return change.kind == mutation_kind::put;
    }
    return std::ranges::none_of(change.cells, [](const cell& marker) {
        return marker.type == cell_type::delete_version && marker.stamp == latest_stamp;
    });
}

/// There a put that is applied twice makes two versions.
bool keeps_history(const family_schema& family) {
    return family.settings.max_versions > 1 ||
           family.settings.keep_deleted_cells != keep_deleted::no;
}

} // namespace

write_class classify(const write& change, const table_schema& schema, bool forwarded) {
    if (!change.conditions.empty()) {
        return write_class::conditional;
    }
    const bool repeatable = !forwarded && change.nonce.value == 0 &&
                            std::ranges::all_of(change.mutations, is_repeatable) &&
                            std::ranges::none_of(schema.families, keeps_history);
    return repeatable ? write_class::repeatable : write_class::counted;
}

nonce_counter::nonce_counter() {
    std::random_device entropy;
    group_ = std::uniform_int_distribution<std::uint64_t>(1)(entropy);
}

nonce nonce_counter::issue() {
    settled_.push_back(false);
    return {group_, settled_below_ + settled_.size() - 1, settled_below_};
}

void nonce_counter::settle(std::uint64_t value) {
    settled_[value - settled_below_] = true;
    for (; !settled_.empty() && settled_.front(); ++settled_below_) {
        settled_.pop_front();
    }
}

bool row_claims::try_claim(const write& change, write_class kind, holder& frame) {
    const std::hash<std::string_view> hash;
    rows_.clear();
    for (const mutation& each : change.mutations) {
        rows_.push_back(hash(each.row));
    }
    for (const condition& each : change.conditions) {
        rows_.push_back(hash(each.row));
    }

    const bool free = std::ranges::all_of(rows_, [&](std::size_t row) {
        const auto held = claims_.find(row);
        return !refused_.contains(row) &&
               (held == claims_.end() ||
                (held->second.frame == &frame && held->second.kind == kind &&
                 kind != write_class::conditional));
    });
    if (!free) {
        refused_.insert(rows_.begin(), rows_.end());
        return false;
    }
    for (const std::size_t row : rows_) {
        if (claims_.try_emplace(row, claim{&frame, kind}).second) {
            frame.push_back(row);
        }
    }
    return true;
}

void row_claims::release(const holder& frame) {
    for (const std::size_t row : frame) {
        claims_.erase(row);
    }
}

} // namespace troupe::engine
