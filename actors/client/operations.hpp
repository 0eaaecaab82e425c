// The common operations in one call each, for batches and for the client actor. A column is written
// `family:qualifier`. For stamps, versions, filters and the like, set the result's members.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/request.hpp"

namespace troupe {

struct named_value {
    std::string_view column;
    std::string_view value;
};

get make_get(std::string row);

/// A column without a colon selects its whole family.
get make_get(std::string row, const std::vector<std::string_view>& columns);

write make_put(std::string row, const std::vector<named_value>& values);
write make_increment(std::string row, std::string_view column, std::int64_t amount = 1);
write make_append(std::string row, std::string_view column, std::string_view suffix);

write make_delete(std::string row);

/// Every version of the column, or without a colon the whole family.
write make_delete(std::string row, std::string_view column);

/// Holds if the column's newest value is `expected`. Empty expects no value.
condition make_condition(std::string row, std::string_view column, std::string_view expected);

} // namespace troupe
