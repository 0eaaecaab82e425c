#include "protocol/model/catalog.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "protocol/model/error.hpp"

namespace troupe {

const region_descriptor& table_entry::region_holding(std::string_view row) const {
    const auto after = std::ranges::partition_point(
        regions, [&](const region_descriptor& region) { return region.range.start <= row; });
    ensure(after != regions.begin(), "a table's regions cover every key");
    return *std::prev(after);
}

const table_entry_ptr& catalog::table(const table_name& name) const {
    const auto found = tables.find(name);
    if (found == tables.end()) {
        throw error(error_code::table_not_found,
                    fmt::format("table {} does not exist", quote(name.text())));
    }
    return found->second;
}

} // namespace troupe
