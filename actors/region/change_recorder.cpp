#include "actors/region/change_recorder.hpp"

#include "actors/region/write_record.hpp"

namespace troupe {

namespace {

void add_cells(cell_list& to, std::string_view family, const cell_run& run) {
    if (run.plain) {
        to.add_run(family, run.bytes);
        return;
    }
    for (cell each : cell_span(run.bytes)) {
        if (each.type != cell_type::burial) {
            each.family = family;
            to.add(each);
        }
    }
}

} // namespace

void record_changes(const log_entry& entry, const store_view& view, change_store& feed) {
    change next{.sequence = entry.sequence, .time = entry.clock, .origins = entry.origins};
    cell_list cells;
    cells.reserve(entry.body.size());
    const auto finish_row = [&] {
        if (!cells.empty()) {
            next.cells = cells.span();
            feed.add(next);
            cells.clear();
        }
    };
    for (checked_reader in(entry.body); !in.rest().empty();) {
        const write_record record = write_record::read(in);
        if (const family_view* family = record.fed ? view.find(record.family) : nullptr) {
            if (record.row != next.row) {
                finish_row();
                next.row = record.row;
            }
            add_cells(cells, family->family->name, record.cells);
        }
    }
    finish_row();
}

void record_load(const log_entry& entry, const table_schema& schema, const key_range& rows,
                 change_store& feed) {
    if (has_feed(schema)) {
        feed.add({.kind = change_kind::loaded,
                  .sequence = entry.sequence,
                  .time = entry.clock,
                  .row = rows.start,
                  .end = rows.end});
    }
}

} // namespace troupe
