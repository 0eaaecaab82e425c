// The planner's deletes. That of a version must settle what it uncovers, since that would otherwise
// depend on what each copy's flushes and compactions have trimmed.
#include <algorithm>
#include <span>
#include <vector>

#include "actors/region/write_planner.hpp"

namespace troupe {

namespace {

// What a write restates in all, and of one column.
constexpr std::size_t most_bytes = 16 << 20;
constexpr std::uint32_t most_versions = 64;

} // namespace

void write_planner::stage_marker(std::string_view row, const family_schema& family, cell marker) {
    marker.value = {};
    marker.time_to_live = cell::forever;
    const bool of_family =
        marker.type == cell_type::delete_family || marker.type == cell_type::delete_family_version;
    if (of_family) {
        marker.qualifier = {};
    }
    if (marker.type == cell_type::delete_version && marker.stamp == latest_stamp) {
        marker.stamp = next_newest_version(row, family, marker);
    }
    stage_cell(row, family, marker);

    const bool of_version =
        marker.type == cell_type::delete_version || marker.type == cell_type::delete_family_version;
    if (of_version && !family.settings.new_version_behavior &&
        (keeps_one_version(family.settings) || store_.is_replicated())) {
        version_deletes_.push_back(
            {{row, &family, of_family, marker.qualifier}, staged_.back().value.stamp});
    }
}

/// Each delete of "the newest version" in a mutation takes the next one, while there are any.
stamp write_planner::next_newest_version(std::string_view row, const family_schema& family,
                                         const cell& column) {
    newest_versions& known = newest_deleted_[{family.id, column.qualifier}];
    if (known.taken == known.asked) {
        known.asked = (known.asked * 2) + 1;
        known.next = look_up(row, column, known.asked).begin();
        std::ranges::advance(known.next, known.taken, std::default_sentinel);
    }
    if (known.next == std::default_sentinel) {
        return latest_stamp;
    }
    const stamp found = known.next->stamp;
    ++known.next;
    ++known.taken;
    return found;
}

/// Reads each column or family once, however many of its versions the write deletes.
void write_planner::settle_version_deletes() {
    std::ranges::sort(version_deletes_);
    for (auto first = version_deletes_.begin(); first != version_deletes_.end();) {
        const version_scope& scope = first->scope;
        const auto end = std::find_if(first, version_deletes_.end(),
                                      [&](const auto& other) { return other.scope != scope; });
        query asked{.versions = all_versions};
        family_selection& columns = asked.families[scope.family->name];
        if (!scope.of_family) {
            columns.qualifiers.emplace(scope.qualifier);
        }
        const cell_span found = look_up(scope.row, asked);
        for (auto next = found.begin(); next != std::default_sentinel;) {
            settle_column(scope, {first, end}, next);
        }
        first = end;
    }
}

/// Takes the versions of one column from `next`. If a delete could uncover more, they are buried.
/// In a family that keeps several, those that this copy has are then written again for all.
void write_planner::settle_column(const version_scope& scope,
                                  std::span<const version_delete> deletes,
                                  cell_span::iterator& next) {
    const family_settings& settings = scope.family->settings;
    const stamp unexpired = oldest_unexpired(settings, store_.clock.now());
    const cell column{.family = scope.family->name, .qualifier = next->qualifier};
    std::uint32_t shown = 0;
    stamp limit{};
    bool may_uncover = false;
    std::vector<cell> spare;
    for (; next != std::default_sentinel && next->qualifier == column.qualifier; ++next) {
        if (next->stamp >= unexpired || shown < settings.min_versions) {
            if (settings.min_versions > 0 && shown >= settings.min_versions &&
                spare.size() < most_versions) {
                spare.push_back(*next);
            }
            ++shown;
            limit = next->stamp;
            // Once this has expired, the delete of a surplus version would show.
            may_uncover |= next->time_to_live != cell::forever && store_.is_replicated();
            may_uncover |= std::ranges::binary_search(deletes, limit, {}, &version_delete::deleted);
        }
    }
    // These may now be among the minimum, which a compaction that lacks the marker would not know
    // once they have expired.
    if (may_uncover && unexpired != stamp{0}) {
        for (const cell& kept : spare) {
            restate(scope, kept);
        }
    }
    if (shown < settings.max_versions) {
        may_uncover &= settings.min_versions > 0 && shown >= settings.min_versions;
        limit = std::min(limit, unexpired);
    }
    if (!may_uncover || limit == stamp{0}) {
        return;
    }
    stage_cell(
        scope.row, *scope.family,
        {.qualifier = column.qualifier, .stamp = stamp{raw(limit) - 1}, .type = cell_type::burial});
    if (!keeps_one_version(settings)) {
        restate_versions(scope, column, limit);
    }
}

/// Those before `limit`. Any beyond the bounds are lost, as they would be in a compaction.
void write_planner::restate_versions(const version_scope& scope, const cell& column, stamp limit) {
    for (std::uint32_t left = most_versions; left > 0 && restated_bytes_ < most_bytes;) {
        const cell_span found = look_up(scope.row, column, left, {.to = limit});
        if (found.empty()) {
            return;
        }
        for (const cell& kept : found) {
            restate(scope, kept);
            limit = kept.stamp;
            --left;
        }
    }
}

void write_planner::restate(const version_scope& scope, const cell& kept) {
    if (restated_bytes_ < most_bytes) {
        stage_cell(scope.row, *scope.family, kept);
        staged_.back().value.sequence = {}; // A put of this write replaces it.
        restated_bytes_ += kept.qualifier.size() + kept.value.size();
    }
}

} // namespace troupe
