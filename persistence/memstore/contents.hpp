// The inside of a memstore, shared by its writer and its cursor.
#pragma once

#include <array>
#include <memory_resource>

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_set.h>

#include "persistence/memstore/memstore.hpp"

namespace troupe {

struct memstore::contents {
    /// A cell less what its column says.
    struct version {
        std::string_view value;
        troupe::stamp stamp;
        troupe::sequence sequence;
        std::chrono::milliseconds time_to_live;
        cell_type type;

        bool operator<(const version& other) const {
            if (stamp != other.stamp) {
                return stamp > other.stamp;
            }
            return type != other.type ? type < other.type : sequence > other.sequence;
        }
    };

    using version_set =
        absl::btree_set<version, std::less<>, std::pmr::polymorphic_allocator<version>>;

    /// The first version is apart, so that reading it costs the same however many follow.
    struct column {
        version first;
        version_set* rest = nullptr;
    };

    using column_map = absl::btree_map<
        std::string_view, column*, std::less<>,
        std::pmr::polymorphic_allocator<std::pair<const std::string_view, column*>>>;

    /// A narrow row that has had one write stays the run that it came as. Others have `columns`.
    struct row {
        std::string_view key;
        cell_run first_write;
        column_map* columns = nullptr;
        bool has_family_marker = false;
    };

    /// Most comparisons are settled by the prefix, without a look at the row.
    struct ordered_row {
        std::array<std::uint64_t, 2> prefix;
        const row* found;

        explicit ordered_row(const row* of)
            : prefix{key_prefix(of->key, 0), key_prefix(of->key, 8)}, found(of) {}

        bool operator<(const ordered_row& other) const {
            if (prefix[0] != other.prefix[0]) {
                return prefix[0] < other.prefix[0];
            }
            return prefix[1] != other.prefix[1] ? prefix[1] < other.prefix[1]
                                                : found->key < other.found->key;
        }
    };

    struct hashed_row {
        std::uint64_t hash;
        row* found;

        bool operator==(const hashed_row& other) const {
            return hash == other.hash && found->key == other.found->key;
        }
    };

    struct stored_hash {
        std::size_t operator()(const hashed_row& entry) const {
            return entry.hash;
        }
    };

    using row_set =
        absl::btree_set<ordered_row, std::less<>, std::pmr::polymorphic_allocator<ordered_row>>;

    explicit contents(memory_meter& meter) : memory(meter) {}

    row* find(std::string_view key, std::uint64_t hash) const {
        row wanted{key};
        const auto found = by_hash.find(hashed_row{hash, &wanted});
        return found == by_hash.end() ? nullptr : found->found;
    }

    arena memory;
    row_set in_order{&memory};
    absl::flat_hash_set<hashed_row, stored_hash> by_hash;
    std::uint64_t writes = 0; ///< Iterators taken at another count are void.
};

} // namespace troupe
