// The inside of a memstore, shared by its writer and its cursor.
#pragma once

#include <array>
#include <atomic>
#include <memory_resource>
#include <mutex>
#include <vector>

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

    struct later_write {
        const later_write* previous;
        std::string_view run;
    };

    static constexpr std::size_t most_unindexed_writes = 5;

    /// A narrow row that has had few writes stays the runs that they came as, and a reader merges
    /// them. Others have `columns`.
    struct row {
        std::string_view key;
        cell_run first_write;
        const later_write* last_write = nullptr;
        column_map* columns = nullptr;
        std::uint8_t writes = 1; ///< Until it has `columns`.
        bool has_family_marker = false;
    };

    /// A row's key and first write lie just after it.
    static constexpr std::size_t row_head_size = sizeof(row) + 192;

    /// Most comparisons are settled by the prefix, without a look at the row.
    struct ordered_row {
        std::array<std::uint64_t, 2> prefix;
        const row* found;

        ordered_row() = default;

        explicit ordered_row(const row* of, std::size_t skipped = 0)
            : prefix{key_prefix(of->key, skipped), key_prefix(of->key, skipped + 8)}, found(of) {}

        bool operator<(const ordered_row& other) const {
            const auto number = [](const ordered_row& of) {
                return (static_cast<unsigned __int128>(of.prefix[0]) << 64) | of.prefix[1];
            };
            return number(*this) != number(other) ? number(*this) < number(other)
                                                  : found->key < other.found->key;
        }
    };

    struct hashed_row {
        std::uint64_t hash;
        row* found;
    };

    /// A row is looked up by its key, or by its hash alone for a guess.
    struct row_hash {
        using is_transparent = void;

        std::size_t operator()(std::uint64_t hash) const {
            return hash;
        }

        std::size_t operator()(const auto& entry) const {
            return entry.hash;
        }
    };

    struct same_row {
        using is_transparent = void;

        bool operator()(const hashed_row& entry, std::uint64_t hash) const {
            return entry.hash == hash;
        }

        bool operator()(const hashed_row& entry, const sought_row& wanted) const {
            return entry.hash == wanted.hash && entry.found->key == wanted.key;
        }

        bool operator()(const hashed_row& left, const hashed_row& right) const {
            return left.found == right.found;
        }
    };

    using row_set =
        absl::btree_set<ordered_row, std::less<>, std::pmr::polymorphic_allocator<ordered_row>>;

    explicit contents(memory_meter& meter) : memory(meter) {}

    /// Sorting many rows at once costs a fraction of placing each, so new rows wait for a scan or
    /// the flush. Only the writer may call this.
    void order_later(const row& added);

    /// All rows. Readers on several threads may call this at once.
    const row_set& in_order() {
        if (has_unordered_.load(std::memory_order_acquire)) {
            order_rows();
        }
        return ordered_;
    }

    arena memory;
    absl::flat_hash_set<hashed_row, row_hash, same_row> by_hash;
    std::uint64_t writes = 0;                        ///< Iterators taken at another count are void.
    std::atomic<sequence> cut{sequence{UINT64_MAX}}; ///< No reader sees a later write.

private:
    void order_rows();

    row_set ordered_{&memory};
    std::vector<ordered_row> unordered_;
    std::atomic<bool> has_unordered_ = false;
    std::mutex ordering_;
};

} // namespace troupe
