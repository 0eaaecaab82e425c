// A verdict taken apart: whether it includes the cell, and how far it then moves on.
#pragma once

#include <array>
#include <cstdint>

#include "persistence/read/row_filter.hpp"

namespace troupe::filtering {

enum class stride : std::uint8_t { cell, column, row };

constexpr bool includes(verdict given) {
    return given == verdict::include || given == verdict::include_and_next_column ||
           given == verdict::include_and_next_row;
}

/// A hint may lead as little as one cell on.
constexpr stride stride_of(verdict given) {
    switch (given) {
    case verdict::include_and_next_column:
    case verdict::next_column:
        return stride::column;
    case verdict::include_and_next_row:
    case verdict::next_row:
        return stride::row;
    default:
        return stride::cell;
    }
}

constexpr verdict verdict_of(bool included, stride onward) {
    constexpr std::array taking{verdict::include, verdict::include_and_next_column,
                                verdict::include_and_next_row};
    constexpr std::array leaving{verdict::skip, verdict::next_column, verdict::next_row};
    return (included ? taking : leaving)[raw(onward)];
}

} // namespace troupe::filtering
