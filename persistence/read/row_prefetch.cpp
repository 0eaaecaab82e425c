#include "persistence/read/row_prefetch.hpp"

namespace troupe {

namespace {

using memstore_step = void (memstore::*)(std::uint64_t) const;

void load_from_memstores(const store_view& view, std::span<const sought_row> rows,
                         memstore_step step) {
    for (const family_view& family : view.families) {
        const memstore& recent = *family.memstores.back();
        if (!recent.empty()) {
            for (const sought_row& row : rows) {
                (recent.*step)(row.hash);
            }
        }
    }
}

} // namespace

row_prefetch::row_prefetch(const store_view& view, std::span<const operation> operations) {
    const auto rows = std::span(rows_).first(std::min(operations.size(), most_rows));
    if (rows.size() == 1) {
        rows[0] = sought_row(row_of(operations[0]));
        return;
    }
    for (std::size_t position = 0; position < rows.size(); ++position) {
        rows[position] = sought_row(row_of(operations[position]));
    }
    load_from_memstores(view, rows, &memstore::prefetch_slot);

    std::array<std::size_t, most_rows + 1> starts{};
    for (std::size_t position = 0; position < rows.size(); ++position) {
        if (const auto* read = std::get_if<get>(&operations[position])) {
            find_blocks(view, read->query.get(), rows[position]);
        } else {
            // A large batch was decoded too long ago for its cells to be in the cache.
            for (const mutation& change : std::get<write>(operations[position]).mutations) {
                prefetch(change.cells.bytes().data(),
                         std::min<std::size_t>(change.cells.bytes().size(), 256));
            }
        }
        starts[position + 1] = blocks_.size();
    }
    for (std::size_t position = 0; position < rows.size(); ++position) {
        rows[position].blocks.emplace(blocks_.data() + starts[position],
                                      blocks_.data() + starts[position + 1]);
    }
    load_from_blocks();
    load_from_memstores(view, rows, &memstore::prefetch_row);
}

void row_prefetch::find_blocks(const store_view& view, const query* asked, const sought_row& row) {
    for (const family_view& family : view.families) {
        if (asked != nullptr && !asked->families.empty() &&
            !asked->families.contains(family.family->name)) {
            continue;
        }
        for (const segment_slice& slice : family.segments) {
            if (const auto number = slice.source->locate(row.key, row.hash)) {
                blocks_.push_back({slice.source.get(), *number});
                slice.source->shelf().prefetch_block(*number);
            }
        }
    }
}

void row_prefetch::load_from_blocks() const {
    absl::InlinedVector<std::pair<block_ptr, std::uint64_t>, 2 * most_rows> cached;
    for (const sought_row& row : rows_) {
        for (const auto& [source, number] : row.blocks.value_or(std::span<const block_address>())) {
            if (block_ptr found = source->shelf().find(number)) {
                found->prefetch_slot(row.hash);
                cached.emplace_back(std::move(found), row.hash);
            }
        }
    }
    for (const auto& [found, hash] : cached) {
        found->prefetch_row(hash);
    }
}

} // namespace troupe
