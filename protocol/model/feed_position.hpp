// How far a reader has come in a table's changes. A split or merge carries each row's sequence on,
// so a position names ranges of rows, and no region, node or file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "protocol/model/bytes.hpp"
#include "protocol/model/ids.hpp"

namespace troupe {

/// A reader has had the changes to these rows, through this entry of their history.
struct feed_place {
    key_range rows;
    sequence through{};

    bool operator==(const feed_place&) const = default;
};

/// A sequence for every row, at first zero.
class feed_position {
public:
    void set(const feed_place& place);

    /// As `set`, but no row goes back.
    void raise(const feed_place& place);

    /// In order, covering `rows` exactly. Neighbours differ in their sequence.
    std::vector<feed_place> within(const key_range& rows) const;

    /// The greatest of any row.
    sequence furthest() const;

    void append_to(std::string& packed) const;

    /// Throws `error` (invalid_argument) if the bytes are malformed.
    static feed_position read(checked_reader& in);

private:
    sequence at(const std::string& row) const;

    /// Each holds up to the next, and differs from the one before.
    std::map<std::string, sequence> starts_;
};

} // namespace troupe
