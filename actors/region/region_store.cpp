#include "actors/region/region_store.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/region/write_record.hpp"
#include "persistence/segment/segment_store.hpp"

namespace troupe {

namespace {

const family_view* find_family(const store_view& view, family_id id) {
    const auto found = std::ranges::find(view.families, id,
                                         [](const family_view& each) { return each.family->id; });
    return found == view.families.end() ? nullptr : &*found;
}

} // namespace

region_store::region_store(region_descriptor region, std::shared_ptr<const table_schema> schema,
                           region_resources& resources)
    : descriptor(std::move(region)), resources(resources),
      nonces(resources.nonce_bytes, resources.nonce_limit), view_(std::make_shared<store_view>()) {
    set_schema(std::move(schema));
    if (const auto held = resources.segments.records().find(descriptor.id)) {
        applied = committed = held->flushed;
        clock.pass(held->clock);
        nonces.restore(held->nonces);
    }
}

void region_store::replay(const log_entry& entry) {
    if (entry.sequence > applied) {
        apply(entry);
        committed = applied;
        clock.pass(entry.clock);
    }
}

void region_store::apply(const log_entry& entry) {
    if (entry.sequence != successor(applied)) {
        throw error(error_code::data_damaged,
                    fmt::format("the log lacks writes {} to {} of table '{}'; restore the data "
                                "directory from a copy",
                                raw(applied) + 1, raw(entry.sequence) - 1, schema().name.text()));
    }
    applied = entry.sequence;
    for (checked_reader in(entry.body); !in.rest().empty();) {
        const write_record record = write_record::read(in);
        if (record.family == family_id{}) {
            nonces.add(entry.nonce, record.row, record.cells.bytes, entry.clock);
        } else if (const family_view* family = find_family(*view_, record.family)) {
            family->memstores.back()->add(record.row, record.cells);
        }
    }
    measure_memstores();
}

bool region_store::set_schema(std::shared_ptr<const table_schema> schema) {
    store_view next{std::move(schema)};
    std::size_t kept = 0;
    for (const family_schema& family : next.schema->families) {
        if (const family_view* old = find_family(*view_, family.id)) {
            next.families.push_back(*old);
            ++kept;
        } else {
            start_memstore(next.families.emplace_back());
        }
        next.families.back().family = &family;
    }
    const bool dropped = kept < view_->families.size();
    set_view(std::move(next));
    return dropped;
}

void region_store::change_view(const std::function<void(family_view&)>& change) {
    store_view next = *view_;
    std::ranges::for_each(next.families, change);
    set_view(std::move(next));
}

void region_store::start_memstore(family_view& family) const {
    family.memstores.push_back(std::make_shared<memstore>(resources.memstore_bytes));
}

void region_store::set_view(store_view next) {
    row_reader_.reset();
    view_ = std::make_shared<store_view>(std::move(next));
    std::uint64_t stored = 0;
    std::uint64_t segments = 0;
    for (const family_view& family : view_->families) {
        segments += family.segments.size();
        for (const segment_slice& slice : family.segments) {
            stored += slice.stored_bytes();
        }
    }
    gauges->stored_bytes = stored;
    gauges->segments = segments;
    measure_memstores();
}

void region_store::measure_memstores() {
    std::uint64_t bytes = 0;
    for (const family_view& family : view_->families) {
        bytes += family.memstores.back()->size_in_bytes();
    }
    gauges->memstore_bytes.store(bytes, std::memory_order_relaxed);
}

std::optional<block_order> region_store::read_row(const sought_row& row, const query& asked,
                                                  read_point at, fetched_blocks* fetched,
                                                  row_sink& sink) {
    if (!row_reader_) {
        row_reader_ = std::make_unique<reader>(view_);
    }
    const auto close = [](reader* used) { used->close(); };
    const std::unique_ptr<reader, decltype(close)> reading(row_reader_.get());
    reading->open(row, asked, at, fetched);
    reading->start_page(sink, {.piece_bytes = resources.limits.max_request_size});
    if (reading->run() == read_status::needs_blocks) {
        return reading->take_order();
    }
    return std::nullopt;
}

void region_store::check_row(std::string_view row) const {
    if (row.empty()) {
        throw error(error_code::invalid_argument, "a row key cannot be empty");
    }
    if (row.size() > max_row_key_size) {
        throw error(error_code::too_large, fmt::format("row key {} has {} bytes; the limit is {}",
                                                       quote(row), row.size(), max_row_key_size));
    }
    if (!descriptor.range.contains(row)) {
        throw error(error_code::wrong_region,
                    fmt::format("row {} lies outside the region from {} to {}; the rows of one "
                                "atomic write must share a region",
                                quote(row), quote(descriptor.range.start),
                                quote(descriptor.range.end)));
    }
}

} // namespace troupe
