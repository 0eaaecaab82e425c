#include "persistence/feed/change_file.hpp"

namespace troupe {

namespace {

std::string key_of(sequence number) {
    return encode_counter(static_cast<std::int64_t>(raw(number)));
}

sequence sequence_in(std::string_view key) {
    return sequence{key_prefix(key, 0)};
}

} // namespace

void append_run(segment_writer& file, const change_run& run) {
    run_builder cells;
    cells.add({.value = run.changes, .stamp = run.latest});
    file.add_row(key_of(run.last), cells.run());
}

sequence last_change(const segment& file) {
    return sequence_in(file.index().last_row);
}

void read_runs(const segment& file, sequence after,
               const std::function<bool(const change_run&)>& take) {
    folding::piece_buffer room;
    for (std::uint32_t number = file.block_for(key_of(after)); number < file.block_count();
         ++number) {
        block_ptr found = file.shelf().find(number);
        if (!found) {
            found = file.read_block(number);
        }
        for (std::uint32_t index = 0; index < found->piece_count(); ++index) {
            const piece row = found->piece_at(found->offset_of(index), room);
            const cell held = *cell_span(row.cells.bytes).begin();
            const change_run run{held.value, sequence_in(row.row), held.stamp};
            if (run.last > after && !take(run)) {
                return;
            }
        }
    }
}

} // namespace troupe
