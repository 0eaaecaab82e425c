#include "persistence/compaction/rewrite.hpp"

#include <utility>

#include "persistence/read/family_cursor.hpp"

namespace troupe {

namespace {

template <class Output>
bool merge(const family_view& inputs, const retention_terms& terms, Output& output,
           const std::stop_token& stop) {
    retention rules(inputs.family->settings, inputs.purges, terms);

    const sequence everything{unlimited};
    fetched_blocks fetched;
    block_supply supply{.fetched = &fetched, .cache_blocks = false};
    family_cursor cells(inputs, everything, supply);
    const auto settle = [&] {
        while (supply.stalled()) {
            block_order order = std::exchange(supply.missing, {});
            order.fetch();
            fetched.add(order);
            cells.resume();
        }
    };

    std::string row;
    cells.start({}, false);
    for (settle(); const cursor* source = cells.enter_next_row(); cells.leave_row(), settle()) {
        if (stop.stop_requested()) {
            return false;
        }
        supply.passed.clear();
        if (const cell_run* run = cells.plain_row(); run != nullptr && rules.keeps_plain_runs() &&
                                                     source->implied_sequence() == sequence{}) {
            output.add_row(source->row(), *run);
            continue;
        }
        row = source->row();
        rules.start_row(row);
        for (; const cell* candidate = cells.top(); settle()) {
            if (const auto kept = rules.keep(*candidate)) {
                output.add(row, *kept);
            }
            supply.passed.clear();
            rules.can_skip_column() ? cells.seek_column(candidate->qualifier, true)
                                    : cells.next_cell();
        }
        output.finish_row(row);
    }
    return true;
}

} // namespace

bool rewrite(const family_view& inputs, const retention_terms& terms, segment_writer& output,
             const std::stop_token& stop) {
    return merge(inputs, terms, output, stop);
}

void rewrite(const family_view& inputs, const retention_terms& terms, cell_output& output) {
    merge(inputs, terms, output, {});
}

} // namespace troupe
