#include "persistence/read/row_prefetch.hpp"

#include <span>

#include <absl/container/inlined_vector.h>

namespace troupe {

void row_prefetch::start(const family_view& family) const {
    struct candidate {
        const segment* source;
        std::uint32_t number;
        std::uint64_t hash;
        block_ptr found;
    };

    absl::InlinedVector<candidate, 2 * most_rows> candidates;
    for (const segment_slice& slice : family.segments) {
        const segment& source = *slice.source;
        for (const auto& [row, hash] : std::span(rows_).first(count_)) {
            if (source.index().rows.may_hold(hash)) {
                candidates.push_back({&source, source.block_for(row), hash});
                source.shelf().prefetch_block(candidates.back().number);
            }
        }
    }
    for (candidate& each : candidates) {
        each.found = each.source->shelf().find(each.number);
        if (each.found) {
            each.found->prefetch_slot(each.hash);
        }
    }
    for (const candidate& each : candidates) {
        if (each.found) {
            each.found->prefetch_row(each.hash);
        }
    }
}

} // namespace troupe
