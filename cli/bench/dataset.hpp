// The benchmark's table. Rows are numbered, and keyed as YCSB keys them: `user` and a scrambled
// number. Each value opens with a tag made from its key and field, so any read can be checked.
#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "actors/client/client.hpp"
#include "cli/bench/command.hpp"
#include "cli/bench/random.hpp"

namespace troupe::bench {

inline constexpr std::string_view family = "f";

/// Every row's key starts so.
inline constexpr std::string_view key_prefix = "user";

struct table_shape {
    std::uint64_t rows = 0;
    std::uint32_t fields = 0;
    std::uint32_t field_size = 0;
};

/// Makes an empty table. Replaces one of that name only if an earlier `load` made it.
table_shape create_table(client& grid, const bench_options& options);

/// Of the table that an earlier `load` made.
table_shape read_shape(client& grid, const table_name& table);

/// The key at which the given one of so many equal parts of the table starts.
std::string boundary(std::uint64_t part, std::uint64_t parts);

[[noreturn]] void throw_wrong_result(const std::string& what);

/// Thread-safe.
class dataset {
public:
    static constexpr std::size_t tag_size = 8;

    /// `empty` if the table has just been made.
    dataset(table_name table, table_shape shape, bool empty);

    const table_name& table() const {
        return table_;
    }

    const table_shape& shape() const {
        return shape_;
    }

    static std::string key(std::uint64_t row);
    static std::string_view tag(std::string_view key);

    const std::string& qualifier(std::uint32_t field) const {
        return qualifiers_[field];
    }

    write whole_row(std::string key, random_source& random) const;
    write one_field(std::string key, random_source& random) const;

    /// Throws `error` unless these are the row's cells.
    void check(std::string_view key, cell_span cells) const;

    std::uint64_t begin_insert() {
        return next_row_++;
    }

    void finish_insert(std::uint64_t row);

    /// Every row below this number is in the table.
    std::uint64_t rows_present() const {
        return present_;
    }

    /// Throws `error` if `found` rows cannot be right where we know of `known`. The table may hold
    /// more, inserted by an earlier run.
    void check_count(std::uint64_t found, std::uint64_t known) const;

private:
    write put_fields(std::string key, std::uint32_t first, std::uint32_t count,
                     random_source& random) const;

    table_name table_;
    table_shape shape_;
    bool knows_every_row_;
    std::vector<std::string> qualifiers_; ///< Sorted.
    std::string noise_;

    std::atomic<std::uint64_t> next_row_;
    std::atomic<std::uint64_t> present_;
    std::mutex mutex_;
    std::set<std::uint64_t> inserted_early_;
};

} // namespace troupe::bench
