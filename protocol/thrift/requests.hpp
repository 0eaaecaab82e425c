// What the requests of both services have in common. These throw `error` for a bad value.
#pragma once

#include <optional>
#include <string_view>

#include "protocol/hbase/request_rules.hpp"
#include "protocol/model/request.hpp"

namespace troupe::thrift {

/// HBase refuses a whole batch for one bad key, so keys are checked before anything is written.
std::string checked_row(std::string_view row);

std::uint32_t checked_versions(std::int32_t versions);
time_range checked_time_range(std::int64_t from, std::int64_t to);

/// Zero and less mean no limit.
std::uint64_t limit_from(std::int32_t number);

/// As in HBase, naming a family forgets its columns, and naming a column narrows its family.
void select(std::string_view family, std::optional<std::string_view> qualifier, query& into);

/// A scan that stops where it starts reads that row.
void set_bounds(std::string_view start, std::string_view stop, scan& into);

write write_of(mutation only, durability asked = durability::table_default);

/// `Pairs` holds pairs of strings or of views.
template <class Pairs>
hbase::mutation_attributes mutation_attributes_of(const Pairs& attributes) {
    hbase::mutation_attributes found;
    for (const auto& [name, value] : attributes) {
        found.apply(name, value);
    }
    return found;
}

template <class Pairs>
void apply_read_attributes(const Pairs& attributes, query& into) {
    for (const auto& [name, value] : attributes) {
        hbase::apply_read_attribute(name, value, into);
    }
}

} // namespace troupe::thrift
