#include "protocol/thrift/results.hpp"

namespace troupe::thrift {

void single_row::write(writer& out) const {
    out.expect_rows(row.cells.bytes().size());
    out.write_row(row, row_form::column_values);
}

void cell_results::write(writer& out) const {
    out.expect_rows(cells.bytes().size());
    out.write_cells(cells);
}

void get_results::write(writer& out) const {
    const auto is_listed = [this](const outcome& row) {
        return form == row_form::column_values || !row.cells.empty();
    };
    std::size_t rows = 0;
    std::size_t bytes = 0;
    for (const outcome& row : found) {
        rows += is_listed(row) ? 1 : 0;
        bytes += row.cells.bytes().size();
    }
    out.expect_rows(bytes);
    out.protocol().writeListBegin(library::T_STRUCT, rows);
    for (std::size_t index = 0; index < found.size(); ++index) {
        if (is_listed(found[index])) {
            out.write_row({keys[index], found[index].cells.span()}, form);
        }
    }
}

void scan_results::write(writer& out) const {
    std::size_t rows = 0;
    std::size_t bytes = 0;
    for (const row_list& page : pages) {
        rows += page.size();
        bytes += page.bytes().size();
    }
    out.expect_rows(bytes);
    out.protocol().writeListBegin(library::T_STRUCT, rows);
    for (const row_list& page : pages) {
        for (const row_view& row : page) {
            out.write_row(row, form);
        }
    }
}

} // namespace troupe::thrift
