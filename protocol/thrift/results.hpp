// What reads have found, as values that a `writer` can write. Each refers to its rows.
#pragma once

#include <span>

#include "protocol/model/request.hpp"
#include "protocol/thrift/writer.hpp"

namespace troupe::thrift {

struct single_row {
    row_view row;

    /// As Thrift 2's `TResult`.
    void write(writer& out) const;
};

struct cell_results : written_as_list {
    cell_span cells;

    void write(writer& out) const;
};

/// Thrift 2 keeps a place for a row that is missing, and Thrift 1 leaves it out.
struct get_results : written_as_list {
    std::span<const std::string> keys;
    std::span<const outcome> found; ///< One for each key.
    row_form form = row_form::column_map;

    void write(writer& out) const;
};

struct scan_results : written_as_list {
    std::span<const row_list> pages;
    row_form form = row_form::column_map;

    void write(writer& out) const;
};

} // namespace troupe::thrift
