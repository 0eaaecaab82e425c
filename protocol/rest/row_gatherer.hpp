// What the readers of a `CellSet` hand their cells and rows to.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "protocol/rest/cell_set_reader.hpp"

namespace troupe::rest {

class row_gatherer {
public:
    row_gatherer(const cell_defaults& defaults, bool allows_families)
        : defaults_(defaults), allows_families_(allows_families) {}

    void add_cell(std::optional<std::string_view> column, stamp at, std::string_view value);

    /// After its cells.
    void add_row(std::optional<std::string_view> key);

    std::vector<mutation> take() && {
        return std::move(rows_);
    }

private:
    const cell_defaults& defaults_;
    bool allows_families_;
    cell_list cells_;
    std::size_t columns_used_ = 0;
    std::vector<mutation> rows_;
};

void gather_json(std::string_view body, row_gatherer& to);

} // namespace troupe::rest
