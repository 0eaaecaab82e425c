// What a write asks for: mutations, alone or as an atomic group, with or without a condition.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "protocol/model/cell.hpp"
#include "protocol/model/comparator.hpp"
#include "protocol/model/query.hpp"

namespace troupe {

/// HBase's names. Every write is logged; the first two after the default skip the wait for it.
enum class durability : std::uint8_t { table_default, skip_wal, async_wal, sync_wal, fsync_wal };

enum class mutation_kind : std::uint8_t {
    put,       ///< Its cells are puts.
    remove,    ///< Its cells are delete markers. Without cells it deletes the whole row.
    increment, ///< Its values are amounts, as `encode_counter` gives.
    append,
};

struct mutation {
    mutation_kind kind = mutation_kind::put;
    std::string row;
    cell_list cells;
    stamp row_stamp = latest_stamp; ///< A whole-row delete masks cells up to this stamp.
    time_range time;                ///< Where an increment or append looks for the old value.
};

/// With a filter, holds if the filter leaves any cell of the row. Otherwise holds if
/// "operand OPERATOR stored value" is true; an empty operand asks for an absent or empty value.
struct condition {
    std::string row;
    std::string family;
    std::string qualifier;
    compare_operator op = compare_operator::equal;
    troupe::comparator comparator;
    std::shared_ptr<const troupe::filter> filter;
    time_range time;
};

/// Names a write, so that a retry of it is answered and not applied again. Zero means none.
struct nonce {
    std::uint64_t group = 0;
    std::uint64_t value = 0;
    /// For a client that counts its nonces up: it will never retry one below this.
    std::uint64_t settled_below = 0;
};

/// All of its mutations are applied, or none. Their rows lie in one region.
struct write {
    std::vector<mutation> mutations;
    std::vector<condition> conditions; ///< All must hold.
    troupe::durability durability = durability::table_default;
    troupe::nonce nonce;
    /// For a replicated write, the ids of the clusters that it has passed. It goes to none again.
    std::vector<std::string> origins{};
};

} // namespace troupe
