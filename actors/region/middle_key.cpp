#include "actors/region/middle_key.hpp"

#include <algorithm>

namespace troupe {

std::optional<std::string> middle_key(const store_view& view) {
    std::vector<std::pair<std::string_view, std::uint64_t>> blocks;
    std::uint64_t total = 0;
    for (const family_view& family : view.families) {
        for (const segment_slice& slice : family.segments) {
            const auto [first, end] = slice.blocks();
            for (std::uint32_t number = first; number < end; ++number) {
                const block_entry& entry = slice.source->index().blocks[number];
                blocks.emplace_back(std::max<std::string_view>(entry.first_row, slice.range.start),
                                    entry.stored_size);
                total += entry.stored_size;
            }
        }
    }
    std::ranges::sort(blocks);
    std::uint64_t before = 0;
    for (const auto& [row, size] : blocks) {
        // The last candidate will do if one wide row holds the middle.
        if (row != blocks.front().first &&
            (before + size > total / 2 || row == blocks.back().first)) {
            return std::string(row);
        }
        before += size;
    }
    return std::nullopt;
}

} // namespace troupe
