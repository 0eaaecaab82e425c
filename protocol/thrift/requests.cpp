#include "protocol/thrift/requests.hpp"

#include <fmt/core.h>

namespace troupe::thrift {

std::string checked_row(std::string_view row) {
    if (row.empty() || row.size() > max_row_key_size) {
        throw error(error_code::invalid_argument,
                    fmt::format("the row key {} has {} bytes; give one of 1 to {}", quote(row),
                                row.size(), max_row_key_size));
    }
    return std::string(row);
}

std::uint32_t checked_versions(std::int32_t versions) {
    if (versions <= 0) {
        throw error(error_code::invalid_argument,
                    fmt::format("the number of versions must be positive, not {}", versions));
    }
    return versions;
}

time_range checked_time_range(std::int64_t from, std::int64_t to) {
    const time_range range{stamp{from}, stamp{to}};
    hbase::check_time_range(range);
    return range;
}

std::uint64_t limit_from(std::int32_t number) {
    return number > 0 ? static_cast<std::uint64_t>(number) : unlimited;
}

void select(std::string_view family, std::optional<std::string_view> qualifier, query& into) {
    auto& qualifiers = into.families[std::string(family)].qualifiers;
    if (qualifier) {
        qualifiers.emplace(*qualifier);
    } else {
        qualifiers.clear();
    }
}

void set_bounds(std::string_view start, std::string_view stop, scan& into) {
    into.start = start;
    into.stop = stop;
    into.include_stop = !start.empty() && start == stop;
}

write write_of(mutation only, durability asked) {
    write change{.durability = asked};
    change.mutations.push_back(std::move(only));
    return change;
}

} // namespace troupe::thrift
