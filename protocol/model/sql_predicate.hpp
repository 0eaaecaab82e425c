// A WHERE clause as the Spark connector pushes it down. Spark tests the rows again, so where the
// clause does not say enough to judge a row, the row passes.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "protocol/model/comparator.hpp"

namespace troupe::filters {

struct sql_column {
    std::string family;
    std::string qualifier;

    auto operator<=>(const sql_column&) const = default;
};

/// A column is null if it is missing or its newest value is empty, and then passes only `is_null`.
enum class sql_test : std::uint8_t {
    both,     ///< Of the two results before it.
    either,   ///< Of the two results before it.
    anything, ///< Always true.
    in_key,   ///< Some part of the row key equals the operand.
    is_null,
    is_not_null,
    starts_with,
    equals, ///< The operand's type is not known: true if they are equal as any type.
    // These hold if "value OPERATOR operand" does. Numbers are big-endian and as wide as the
    // operand; a value of another width passes.
    as_bytes,
    as_boolean,
    as_integer,
    as_real,
};

struct sql_term {
    sql_test test = sql_test::anything;
    std::uint32_t column = 0; ///< Its place in `columns`.
    compare_operator op = compare_operator::equal;
    std::string operand;
};

struct sql_predicate {
    std::vector<sql_column> columns; ///< All that the query uses, ascending.
    std::vector<sql_term> terms;     ///< In postfix order.
    /// A row may match without any of `columns`, so the read must cover the others too. Of those,
    /// only the row's first cell is returned.
    bool finds_bare_rows = false;
};

} // namespace troupe::filters
