// What a read asks for: gets, scans and aggregates.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "protocol/model/bytes.hpp"
#include "protocol/model/ids.hpp"

namespace troupe {

struct filter;

/// From `from` up to but not including `to`.
struct time_range {
    stamp from{0};
    stamp to = latest_stamp;

    bool contains(stamp at) const {
        return at >= from && (at < to || to == latest_stamp);
    }

    bool operator==(const time_range&) const = default;
};

struct family_selection {
    std::set<std::string, std::less<>> qualifiers; ///< Empty for the whole family.
};

inline constexpr std::uint32_t all_versions = std::numeric_limits<std::int32_t>::max();
inline constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// Which cells of a row to return.
struct query {
    std::map<std::string, family_selection, std::less<>> families; ///< Empty for all.
    time_range time;
    std::map<std::string, time_range, std::less<>> family_times; ///< In place of `time`.
    std::uint32_t versions = 1;
    std::shared_ptr<const troupe::filter> filter;
    std::uint64_t family_offset = 0;        ///< Cells to skip in each family of a row.
    std::uint64_t family_limit = unlimited; ///< Cells to return from each family of a row.
    bool raw = false;                       ///< Also delete markers and the cells they mask.
    bool cache_blocks = true;
    /// With `raw`, for a copy: leaves out what is masked by the order of writes and not by stamps,
    /// which would come back wherever the cells were written again.
    bool portable = false;
};

struct get {
    std::string row;
    /// Null for the newest cell of every column. Gets that ask the same can share one.
    std::shared_ptr<const troupe::query> query;
    bool existence_only = false;
};

struct scan {
    /// Where the scan begins: the highest key if it is reversed. Empty for the table's edge.
    std::string start;
    std::string stop;
    bool include_start = true;
    bool include_stop = false;
    bool reversed = false;
    troupe::query query;
    std::uint64_t limit = unlimited; ///< Whole rows.
    std::uint64_t batch = unlimited; ///< Cells in one piece of a row.
    bool allow_partial = false;      ///< A page may end within a row.
    /// Shows the filter even the rows that it is sure to reject, so that they count as scanned.
    bool visits_every_row = false;

    /// The keys that the bounds admit, whatever the direction.
    key_range range() const;

    /// Sets the bounds to admit `keys`, in the direction that `reversed` gives.
    void set_range(const key_range& keys);
};

/// How an aggregate reads a value as a number.
enum class number_format : std::uint8_t {
    none,    ///< Count rows only.
    counter, ///< Eight bytes, big-endian, as increments write.
    text,    ///< A decimal number, as a CSV file has.
};

/// Count, sum, minimum and maximum over the cells that a scan would return.
struct aggregate {
    troupe::scan scan;
    number_format format = number_format::none;
    /// If set, only this column's cells are read as numbers; the scan's others serve its filter.
    std::optional<std::pair<std::string, std::string>> column;
};

/// Long doubles hold every 64-bit integer exactly.
struct aggregate_totals {
    std::uint64_t rows = 0;
    std::uint64_t values = 0;  ///< Cells that were read as numbers.
    std::uint64_t skipped = 0; ///< Cells that are not numbers in the format asked for.
    long double sum = 0;
    long double sum_of_squares = 0;
    long double minimum = std::numeric_limits<long double>::infinity();
    long double maximum = -std::numeric_limits<long double>::infinity();

    void add(long double value);
    void merge(const aggregate_totals& other);
    std::optional<long double> average() const;
};

} // namespace troupe
