#include "persistence/memstore/memstore.hpp"

#include "persistence/memstore/contents.hpp"

namespace troupe {

namespace {

using contents = memstore::contents;

/// Past this many cells, finding a column by walking a run costs more than indexing it.
constexpr std::uint32_t widest_unindexed_row = 64;

void add_version(arena& memory, contents::column& column, contents::version added) {
    if (column.rest == nullptr) {
        column.rest = memory.make<contents::version_set>(&memory);
    }
    if (added < column.first) {
        std::swap(added, column.first);
    }
    column.rest->insert(column.rest->begin(), added);
}

void index_run(arena& memory, contents::row& row, std::string_view run) {
    for (const cell& added : cell_span(run)) {
        const contents::version version{added.value, added.stamp, added.sequence,
                                        added.time_to_live, added.type};
        const auto [place, is_new] = row.columns->try_emplace(added.qualifier);
        if (is_new) {
            place->second = memory.make<contents::column>(version);
        } else {
            add_version(memory, *place->second, version);
        }
        row.has_family_marker |= added.type == cell_type::delete_family ||
                                 added.type == cell_type::delete_family_version;
    }
}

void index_row(arena& memory, contents::row& row) {
    row.columns = memory.make<contents::column_map>(&memory);
    index_run(memory, row, row.first_write.bytes);
    for (const auto* later = row.last_write; later != nullptr; later = later->previous) {
        index_run(memory, row, later->run);
    }
}

void add_later_write(arena& memory, contents::row& row, const cell_run& run) {
    if (row.columns == nullptr && row.writes < contents::most_unindexed_writes &&
        run.count <= widest_unindexed_row) {
        auto* const added = memory.make<contents::later_write>(row.last_write);
        added->run = memory.copy(run.bytes);
        row.last_write = added;
        ++row.writes;
        return;
    }
    if (row.columns == nullptr) {
        index_row(memory, row);
    }
    index_run(memory, row, memory.copy(run.bytes));
}

} // namespace

memstore::memstore(memory_meter& meter) : contents_(std::make_unique<contents>(meter)) {}

memstore::~memstore() = default;

void memstore::add(std::string_view row, const cell_run& run) {
    arena& memory = contents_->memory;
    ++contents_->writes;
    const sought_row wanted(row);
    const std::size_t slots = contents_->by_hash.capacity();
    contents::row* added = nullptr;
    contents::row& found = *contents_->by_hash
                                .lazy_emplace(wanted,
                                              [&](const auto& place) {
                                                  added = memory.make<contents::row>();
                                                  place(contents::hashed_row{wanted.hash, added});
                                              })
                                ->found;
    if (added == nullptr) {
        add_later_write(memory, found, run);
        return;
    }

    added->key = memory.copy(row);
    added->first_write = {memory.copy(run.bytes), run.count, run.plain};
    if (run.count > widest_unindexed_row) {
        index_row(memory, *added);
    }
    contents_->order_later(*added);
    if (const std::size_t grown = contents_->by_hash.capacity() - slots; grown != 0) {
        memory.charge(grown * (sizeof(contents::hashed_row) + 1));
    }
}

void memstore::prefetch_slot(std::uint64_t hash) const {
    contents_->by_hash.prefetch(hash);
}

void memstore::prefetch_row(std::uint64_t hash) const {
    if (const auto entry = contents_->by_hash.find(hash); entry != contents_->by_hash.end()) {
        prefetch(entry->found, contents::row_head_size);
    }
}

bool memstore::empty() const {
    return contents_->writes == 0;
}

std::size_t memstore::size_in_bytes() const {
    return contents_->memory.size();
}

} // namespace troupe
