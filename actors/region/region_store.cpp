#include "actors/region/region_store.hpp"

#include <algorithm>
#include <iterator>
#include <span>

#include <absl/container/inlined_vector.h>
#include <fmt/core.h>

#include "actors/region/change_recorder.hpp"
#include "actors/region/write_record.hpp"
#include "persistence/read/filter/filter_work.hpp"
#include "persistence/segment/segment_store.hpp"

namespace troupe {

region_store::region_store(region_descriptor region, std::shared_ptr<const table_schema> schema,
                           region_resources& resources)
    : descriptor(std::move(region)), resources(resources), history(resources.history_bytes),
      nonces(resources.nonce_bytes, resources.nonce_limit),
      view_(std::make_shared<store_view>(store_view{std::move(schema)})) {
    start_anew();
}

void region_store::start_anew() {
    set_schema(std::exchange(view_, std::make_shared<store_view>())->schema);
    const auto found = resources.segments.records().find(descriptor.id);
    const holding none;
    const holding& held = found ? *found : none;
    flushed = applied = committed = held.flushed;
    history.reset(held.position());
    incomplete = held.incomplete;
    damage.reset();
    clock.pass(held.clock);
    nonces.clear();
    nonces.restore(held.nonces);
    feed.clear();
    feed.marks.merge(held.feed_marks, descriptor.range);
    add_purges(held.purges);
    loads.clear();
    for (const segment_reference& reference : held.references) {
        if (reference.staged_for != load_id{}) {
            loads.try_emplace(reference.staged_for);
        }
    }
}

void region_store::replay(const log_entry& entry) {
    // An entry replaces those at and after its place, which a deposed primary had written.
    history.truncate_after(std::max(applied, sequence{raw(entry.sequence) - 1}));
    if (entry.sequence <= applied) {
        return;
    }
    const bool follows = entry.sequence == successor(history.last().sequence) &&
                         entry.epoch >= history.last().epoch && !lacks_load_of(entry);
    if (!in_cluster()) {
        if (!follows) {
            throw error(error_code::data_damaged,
                        fmt::format("the log lacks writes {} to {} of table '{}'; restore the data "
                                    "directory from a copy",
                                    raw(applied) + 1, raw(entry.sequence) - 1,
                                    schema().name.text()));
        }
        history.add(entry, false);
        apply(entry);
        committed = applied;
        clock.pass(entry.clock);
    } else if (follows) {
        // Any other is left from a copy that this node has since dropped or replaced.
        history.add(entry, true);
        if (entry.committed > applied) {
            commit_through(entry.committed);
            history.trim_through(committed);
        }
    }
    history.note_replayed();
}

log_entry region_store::next_entry(log_entry_kind kind) const {
    return {.kind = kind,
            .region = descriptor.id,
            .epoch = descriptor.epoch,
            .sequence = successor(history.last().sequence),
            .committed = committed,
            .clock = clock.now()};
}

void region_store::append(const log_entry& entry, region_environment& environment) {
    history.add(entry, in_cluster());
    history.note_sent_to_log();
    environment.append_to_log(entry);
}

void region_store::write(const log_entry& entry, region_environment& environment) {
    append(entry, environment);
    apply(entry);
    if (entry.durability == durability::fsync_wal) {
        unsynced_.push_back(entry.sequence);
    } else if (unsynced_.empty()) {
        committed = entry.sequence;
    }
}

void region_store::commit_through(sequence durable) {
    while (!unsynced_.empty() && unsynced_.front() <= durable) {
        unsynced_.pop_front();
    }
    if (durable > applied) {
        apply_through(durable);
    }
    committed = unsynced_.empty() ? applied : sequence{raw(unsynced_.front()) - 1};
}

/// Entries go in groups, whose waits for memory overlap.
void region_store::apply_through(sequence last) {
    constexpr std::size_t group_size = 16;
    absl::InlinedVector<log_entry, group_size> group;
    absl::InlinedVector<std::pair<const memstore*, std::uint64_t>, group_size> rows;
    history.visit(applied, last, [&](const log_entry& entry) {
        group.push_back(entry);
        if (entry.kind == log_entry_kind::write && !entry.body.empty()) {
            checked_reader in(entry.body);
            const write_record record = write_record::read(in);
            if (const family_view* family = view_->find(record.family)) {
                rows.emplace_back(family->memstores.back().get(), hash_row(record.row));
                rows.back().first->prefetch_slot(rows.back().second);
            }
        }
        if (group.size() == group_size || entry.sequence == last) {
            for (const auto& [target, hash] : rows) {
                target->prefetch_row(hash);
            }
            for (const log_entry& each : group) {
                apply(each);
                clock.pass(each.clock);
            }
            group.clear();
            rows.clear();
        }
    });
}

bool region_store::roll_back() {
    if (applied == committed) {
        return false;
    }
    std::vector<std::pair<nonce, std::string_view>> unanswered;
    history.visit(committed, applied, [&](const log_entry& entry) {
        for (checked_reader in(entry.body); entry.nonce.value != 0 && !in.rest().empty();) {
            if (const write_record record = write_record::read(in); record.family == family_id{}) {
                unanswered.emplace_back(entry.nonce, record.row);
            }
        }
    });
    nonces.remove(unanswered);
    feed.cut_after(committed);
    change_view([this](family_view& family) {
        for (const auto& each : family.memstores) {
            each->cut_after(committed);
        }
        std::erase_if(family.purges,
                      [this](const auto& purge) { return purge.logged > committed; });
        std::erase_if(family.segments,
                      [this](const segment_slice& slice) { return slice.loaded_at > committed; });
        start_memstore(family);
    });
    for (auto& [id, load] : loads) {
        load.applied_at = load.applied_at > committed ? sequence{} : load.applied_at;
    }
    applied = committed;
    unsynced_.clear();
    return true;
}

error region_store::note_failure(const error& failure) {
    if (failure.remedy() != remedy::repair_data) {
        return failure;
    }
    damage = failure;
    if (std::ranges::count(descriptor.replicas, true, &replica::in_sync) < 2) {
        return failure;
    }
    return {error_code::region_not_serving,
            fmt::format("{} is to be served by another copy: {}", name(), failure.what())};
}

std::string region_store::name() const {
    return fmt::format("the region of table '{}' that starts at {}", schema().name.text(),
                       quote(descriptor.range.start));
}

void region_store::apply(const log_entry& entry) {
    ensure(entry.sequence == successor(applied), "entries are applied in order");
    applied = entry.sequence;
    if (entry.kind == log_entry_kind::ingest) [[unlikely]] {
        ensure(!lacks_load_of(entry), "a load is staged before its entry is taken");
        staged_load& load = loads.at(load_outline::decode(entry.body).load);
        load.applied_at = applied;
        show(load);
        record_load(entry, schema(), descriptor.range, feed);
        return;
    }
    if (entry.kind == log_entry_kind::purge) [[unlikely]] {
        add_purges(decode_purges(entry.body));
        return;
    }
    if (entry.kind == log_entry_kind::feed_mark) [[unlikely]] {
        feed.marks.merge(entry.body, descriptor.range);
        return;
    }
    bool is_fed = false;
    for (checked_reader in(entry.body); !in.rest().empty();) {
        const write_record record = write_record::read(in);
        is_fed |= record.fed;
        if (record.family == family_id{}) {
            nonces.add(entry.nonce, record.row, record.cells.bytes, entry.clock);
        } else if (const family_view* family = view_->find(record.family)) {
            family->memstores.back()->add(record.row, record.cells);
            dead_rows.note_write(record.cells);
        }
    }
    if (is_fed) {
        record_changes(entry, *view_, feed);
    }
    measure_memstores();
}

bool region_store::lacks_load_of(const log_entry& entry) const {
    return entry.kind == log_entry_kind::ingest &&
           !loads.contains(load_outline::decode(entry.body).load);
}

void region_store::show(const staged_load& applied_load) {
    change_view([&](family_view& family) {
        for (const loaded_segment& each : applied_load.segments) {
            if (each.family == family.family->id) {
                family.segments.push_back({each.source, descriptor.range, applied_load.applied_at});
            }
        }
    });
}

bool region_store::has_unflushed_load() const {
    return std::ranges::any_of(
        loads, [this](const auto& each) { return each.second.applied_at > flushed; });
}

void region_store::add_purges(const purge_list& added) {
    change_view([&](family_view& family) {
        std::ranges::copy_if(added, std::back_inserter(family.purges),
                             [&](const auto& purge) { return purge.family == family.family->id; });
    });
}

retention_terms region_store::terms_for(const family_view& family, std::size_t older,
                                        stamp now) const {
    stamp version_deletes = incomplete ? latest_stamp : stamp{0};
    for (const segment_slice& slice : std::span(family.segments).first(older)) {
        version_deletes = std::max(version_deletes, slice.source->index().latest_version_delete);
    }
    return {.now = now, .replicated = is_replicated(), .older_version_deletes = version_deletes};
}

bool region_store::set_schema(std::shared_ptr<const table_schema> schema) {
    store_view next{std::move(schema)};
    std::size_t kept = 0;
    for (const family_schema& family : next.schema->families) {
        if (const family_view* old = view_->find(family.id)) {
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
    std::uint64_t bytes = feed.open_bytes();
    std::uint64_t unflushed = 0;
    for (const family_view& family : view_->families) {
        bytes += family.memstores.back()->size_in_bytes();
        for (const auto& each : family.memstores) {
            unflushed += each->size_in_bytes();
        }
    }
    gauges->memstore_bytes.store(bytes, std::memory_order_relaxed);
    gauges->unflushed_bytes.store(unflushed, std::memory_order_release);
}

std::optional<block_order> region_store::read_row(const sought_row& row, const query& asked,
                                                  read_point at, fetched_blocks* fetched,
                                                  row_sink& sink) {
    if (!row_reader_) {
        row_reader_ = std::make_unique<reader>(view_);
    }
    const auto close = [](reader* used) { used->close(); };
    const std::unique_ptr<reader, decltype(close)> reading(row_reader_.get());
    std::optional<filtering::work_limit> limit;
    std::uint64_t step = unlimited;
    if (asked.filter) {
        limit.emplace();
        step = filtering::filter_weight(*asked.filter).cells_at_a_time();
    }
    reading->open(row, asked, at, fetched);
    reading->start_page(sink, {.piece_bytes = resources.limits.max_request_size});
    read_status status = reading->run(step);
    for (; limit && status == read_status::paused; status = reading->run(step)) {
        limit->check();
    }
    if (status == read_status::needs_blocks) {
        return reading->take_order();
    }
    return std::nullopt;
}

void region_store::check_not_read_only() const {
    if (schema().settings.read_only) {
        throw error(
            error_code::table_read_only,
            fmt::format("region is read only: table '{}' has READONLY set; alter it to write",
                        schema().name.text()));
    }
}

void region_store::check_log_has_room() const {
    if (resources.log_is_full) {
        throw error(error_code::disk_full, "the disk is full; writes resume when space is freed");
    }
}

family_settings settings_of(const store_view& view, family_id family) {
    const family_view* found = view.find(family);
    return found == nullptr ? family_settings{} : found->family->settings;
}

void check_row_within(const key_range& range, std::string_view row) {
    if (row.empty()) {
        throw error(error_code::invalid_argument, "a row key cannot be empty");
    }
    if (row.size() > max_row_key_size) {
        throw error(error_code::too_large, fmt::format("row key {} has {} bytes; the limit is {}",
                                                       quote(row), row.size(), max_row_key_size));
    }
    if (!range.contains(row)) {
        throw error(error_code::wrong_region,
                    fmt::format("row {} lies outside the region from {} to {}; the rows of one "
                                "atomic write must share a region",
                                quote(row), quote(range.start), quote(range.end)));
    }
}

} // namespace troupe
