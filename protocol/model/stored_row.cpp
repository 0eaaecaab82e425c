#include "protocol/model/stored_row.hpp"

#include <algorithm>

namespace troupe {

void add_stored_cell(write& to, std::string_view row, const cell& stored) {
    const auto kind = stored.type == cell_type::put ? mutation_kind::put : mutation_kind::remove;
    auto holder = std::ranges::find(to.mutations, kind, &mutation::kind);
    if (holder == to.mutations.end()) {
        to.durability = durability::sync_wal;
        holder = to.mutations.insert(holder, {.kind = kind, .row = std::string(row)});
    }
    cell added = stored;
    added.sequence = {};
    holder->cells.add(added);
}

} // namespace troupe
