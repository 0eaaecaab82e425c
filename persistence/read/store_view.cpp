#include "persistence/read/store_view.hpp"

#include <fmt/core.h>

#include "protocol/model/error.hpp"

namespace troupe {

void throw_family_not_found(const table_schema& schema, std::string_view family) {
    std::string known;
    for (const family_schema& each : schema.families) {
        known += (known.empty() ? "" : ", ") + quote(each.name);
    }
    throw error(error_code::family_not_found,
                fmt::format("column family {} does not exist in table '{}', which has {}",
                            quote(family), schema.name.text(), known));
}

} // namespace troupe
