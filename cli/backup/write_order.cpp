#include "cli/backup/write_order.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace troupe::backup {

void rank_by_write_order(std::span<cell> row) {
    std::map<sequence, std::vector<cell*>> writes;
    for (cell& each : row) {
        writes[each.sequence].push_back(&each);
    }
    const auto marks_family = [](const cell* each) {
        return each->type == cell_type::delete_family ||
               each->type == cell_type::delete_family_version;
    };
    std::map<std::string_view, std::uint64_t> columns;
    std::uint64_t of_family = 0;
    std::uint64_t highest = 0;
    for (const auto& [written, cells] : writes) {
        const bool bears_on_all = std::ranges::any_of(cells, marks_family);
        of_family = bears_on_all ? highest + 1 : of_family;
        for (cell* each : cells) {
            each->sequence = sequence{
                bears_on_all ? of_family : std::max(of_family, columns[each->qualifier]) + 1};
        }
        for (const cell* each : cells) {
            columns[each->qualifier] = raw(each->sequence);
            highest = std::max(highest, raw(each->sequence));
        }
    }
}

} // namespace troupe::backup
