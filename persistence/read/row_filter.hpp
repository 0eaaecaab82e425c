// A filter at work in one read. The calls, and their order, are those of HBase's `Filter`.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/cell.hpp"
#include "protocol/model/write.hpp"

namespace troupe {

enum class verdict : std::uint8_t {
    include,
    include_and_next_column,
    include_and_next_row,
    skip,
    next_column,
    next_row, ///< As in HBase, this ends the row in the cell's family only.
    seek_to_hint,
};

/// Where to go on. Only its row counts if that is another row than the current one. The bytes last
/// until the filter's next call.
struct seek_hint {
    std::string_view row;
    std::string_view family;
    std::string_view qualifier;
};

/// For each row the reader calls `start_row`, `finished`, `rejects_key`; then for each cell
/// `finished`, `judge` and, if it is included, `transform`; then, if `judges_rows`, `edit_row` and
/// `rejects_row`. Any call may throw `error`, which fails the read.
class row_filter {
public:
    virtual ~row_filter() = default;

    /// HBase's `reset`.
    virtual void start_row() {}

    /// HBase's `filterAllRemaining`.
    virtual bool finished() {
        return false;
    }

    /// HBase's `filterRowKey`.
    virtual bool rejects_key(std::string_view /*row*/) {
        return false;
    }

    /// After `rejects_key`: a row to jump to, if every row before it would be rejected too.
    virtual std::optional<std::string> next_possible_row(std::string_view /*row*/) {
        return std::nullopt;
    }

    /// After `rejects_key`: whether it is sure to go on and include the family's cells as they are,
    /// with nothing to remember of them. It then need not be shown them. If that holds for all of a
    /// row's families, it will neither edit nor reject the row.
    virtual bool takes_family(std::string_view /*family*/) {
        return false;
    }

    /// HBase's `filterCell`. The bytes of `candidate` last only until the next call.
    virtual verdict judge(std::string_view /*row*/, const cell& /*candidate*/) {
        return verdict::include;
    }

    /// HBase's `getNextCellHint`, after `seek_to_hint`. Nothing means the next cell.
    virtual std::optional<seek_hint> hint(std::string_view /*row*/, const cell& /*candidate*/) {
        return std::nullopt;
    }

    /// HBase's `transformCell`. New bytes must last until the next `start_row`.
    virtual void transform(cell& /*included*/) {}

    /// HBase's `hasFilterRow`. Constant for a filter.
    virtual bool judges_rows() const {
        return false;
    }

    /// HBase's `filterRowCells`.
    virtual void edit_row(std::vector<cell>& /*cells*/) {}

    /// HBase's `filterRow`.
    virtual bool rejects_row() {
        return false;
    }
};

/// Throws `error` if the filter cannot run, such as for a bad regular expression.
std::unique_ptr<row_filter> make_row_filter(const filter& description, bool reversed);

/// Whether a condition without a filter holds for its column's newest value, if there is one.
bool holds(const condition& test, std::optional<std::string_view> stored);

} // namespace troupe
