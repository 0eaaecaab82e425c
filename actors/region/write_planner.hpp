// Turns a write into the cells that it results in: checks it, tests its conditions, chooses its
// stamps, and works out its increments, appends and deletes from what the region has applied.
#pragma once

#include <cstdint>
#include <forward_list>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "actors/region/region_store.hpp"

namespace troupe {

/// Thrown when a write must read blocks that are not in memory. Plan it again once they are.
struct blocks_needed {
    block_order order;
};

enum class plan_status : std::uint8_t {
    ready,
    condition_failed,
    waits_for_stamp,
};

/// Changes nothing but the clock's memory, and that only if the plan is ready.
class write_planner {
public:
    explicit write_planner(region_store& store) : store_(store) {}

    /// `arrived` is what the clock showed when the write came. Throws `error` or `blocks_needed`.
    plan_status plan(const write& asked, stamp arrived, fetched_blocks* fetched);

    /// For the log entry of the next sequence.
    std::string_view body() const {
        return body_;
    }

    void give_answer(outcome& to) {
        to.matched = true;
        if (!answer_.empty()) {
            to.cells = std::exchange(answer_, {});
        }
    }

    /// Frees what the last plan used.
    void reset();

private:
    struct staged_cell {
        std::string_view row;
        const family_schema* family = nullptr;
        cell value;
        std::uint64_t order = 0; ///< The start of the qualifier.
        bool stamped_here = false;
        bool returned = false;
    };

    /// A column of a row, or a whole family of it.
    struct version_scope {
        std::string_view row;
        const family_schema* family = nullptr;
        bool of_family = false;
        std::string_view qualifier;

        auto operator<=>(const version_scope&) const = default;
    };

    struct version_delete {
        version_scope scope;
        stamp deleted{};

        auto operator<=>(const version_delete&) const = default;
    };

    /// Of one column, as far as they have been read.
    struct newest_versions {
        cell_span::iterator next;
        std::uint32_t taken = 0;
        std::uint32_t asked = 0;
    };

    bool holds(const condition& test);
    void stage(const mutation& change);
    void stage_put(std::string_view row, const family_schema& family, cell put);
    void stage_delta(const mutation& change, const family_schema& family, cell delta);
    void stage_cell(std::string_view row, const family_schema& family, const cell& added,
                    bool returned = false);

    // In write_planner_deletes.cpp.
    void stage_marker(std::string_view row, const family_schema& family, cell marker);
    stamp next_newest_version(std::string_view row, const family_schema& family,
                              const cell& column);
    void settle_version_deletes();
    void settle_column(const version_scope& scope, std::span<const version_delete> deletes,
                       cell_span::iterator& next);
    void restate_versions(const version_scope& scope, const cell& column, stamp limit);
    void restate(const version_scope& scope, const cell& kept);

    const family_schema& family_named(std::string_view name) const;
    cell_span look_up(std::string_view row, const query& asked);
    cell_span look_up(std::string_view row, const cell& column, std::uint32_t versions,
                      time_range time = {});

    bool collides(stamp arrived) const;
    void encode(const write& asked);
    void note_in_clock(const staged_cell& staged);

    region_store& store_;
    fetched_blocks* fetched_ = nullptr;
    std::vector<staged_cell> staged_;
    std::vector<staged_cell*> sorted_;
    std::forward_list<cell_list> found_; ///< What staged cells point into, beside the request.
    std::forward_list<std::string> values_;
    std::map<std::pair<family_id, std::string_view>, newest_versions> newest_deleted_;
    std::vector<version_delete> version_deletes_;
    std::size_t restated_bytes_ = 0;
    run_builder run_;
    std::string body_;
    cell_list answer_;
    stamp checked_stamp_{}; ///< The latest that a condition read.
};

} // namespace troupe
