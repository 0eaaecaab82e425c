// The small values that URLs and bodies are made of. Each reader throws `error` (invalid_argument),
// which calls the value `what`.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/model/query.hpp"

namespace troupe::rest {

[[noreturn]] void refuse(const std::string& message);

std::int64_t read_integer(std::string_view text, std::string_view what,
                          std::int64_t least = std::numeric_limits<std::int64_t>::min());

bool read_flag(std::string_view text, std::string_view what);

/// Checks that it is positive.
std::uint32_t version_count(std::int64_t count);

/// Checks that it is in order and not negative.
time_range make_time_range(std::int64_t from, std::int64_t to);

/// `family:qualifier`, or a whole `family`.
struct column_name {
    explicit column_name(std::string_view text);

    std::string_view family;
    std::optional<std::string_view> qualifier;
};

/// For a column without a colon, where a whole family will not do.
[[noreturn]] void refuse_family(std::string_view column);

/// As in HBase, naming a family widens what was chosen of it, and naming a column narrows it.
void select_column(query& wanted, std::string_view column);

/// As in HBase, a scan that stops where it starts gives that row.
void set_bounds(scan& wanted, std::string start, std::string stop);

} // namespace troupe::rest
