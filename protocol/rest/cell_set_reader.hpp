// Reads a `CellSet`, in JSON, XML or protobuf, straight into packed cells.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/write.hpp"
#include "protocol/rest/media.hpp"

namespace troupe::rest {

inline constexpr std::size_t max_cell_set_rows = 1'000'000;

/// What the path gives to a row without a key and, in turn, to its cells without a column.
struct cell_defaults {
    std::string_view row;
    std::span<const std::string> columns;
};

/// A put for each row. A whole family, where one may be named, is a `delete_family`. Throws
/// `error`, naming what is wrong.
std::vector<mutation> read_cell_set(std::string_view body, format form,
                                    const cell_defaults& defaults, bool allows_families);

} // namespace troupe::rest
