#include "actors/region/write_planner.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/region/write_record.hpp"

namespace troupe {

namespace {

[[noreturn]] void refuse(std::string_view row, std::string_view fault) {
    throw error(error_code::invalid_argument,
                fmt::format("the write to row {} {}", quote(row), fault));
}

std::string column_name(const cell& of) {
    return quote(fmt::format("{}:{}", of.family, of.qualifier));
}

[[noreturn]] void refuse_large(std::string_view row, const cell& large, std::size_t size,
                               std::size_t limit, std::string_view setting) {
    throw error(error_code::too_large,
                fmt::format("Cell with size {} exceeds limit of {} bytes, in column {} of row {}; "
                            "store less, or raise {}",
                            size, limit, column_name(large), quote(row), setting));
}

std::int64_t counter_in(std::string_view row, const cell& holder) {
    if (const auto number = decode_counter(holder.value)) {
        return *number;
    }
    throw error(error_code::invalid_argument,
                fmt::format("Field is not a long, it's {} bytes wide: a counter is 8 bytes, and "
                            "column {} of row {} is not",
                            holder.value.size(), column_name(holder), quote(row)));
}

void check_size(std::string_view row, const cell& added, const table_settings& table,
                const request_limits& node) {
    std::size_t size = added.qualifier.size() + added.value.size();
    std::size_t limit = node.max_cell_size;
    if (table.max_cell_size) {
        constexpr std::size_t lengths_stamp_and_type = 24;
        size += row.size() + added.family.size() + lengths_stamp_and_type;
        // However appends grow a cell, it must still fit in a reply.
        limit = std::min(*table.max_cell_size == 0 ? unlimited : *table.max_cell_size,
                         node.max_request_size);
    }
    if (size > limit) {
        refuse_large(row, added, size, limit,
                     table.max_cell_size ? "the table's hbase.server.keyvalue.maxsize"
                                         : "max_cell_size");
    }
}

std::uint64_t hash_cell(std::string_view row, family_id family, std::string_view qualifier) {
    return hash_row(row) ^ std::rotl(hash_row(qualifier), 1) ^ raw(family);
}

/// So that one large write does not leave each of thousands of regions holding its size.
template <class Buffer>
void clear_and_trim(Buffer& buffer) {
    constexpr std::size_t kept_bytes = 8 << 10;
    if (buffer.capacity() * sizeof(typename Buffer::value_type) > kept_bytes) {
        Buffer().swap(buffer);
    }
    buffer.clear();
}

} // namespace

plan_status write_planner::plan(const write& asked, stamp arrived, fetched_blocks* fetched) {
    reset();
    fetched_ = fetched;
    if (asked.mutations.empty()) {
        throw error(error_code::invalid_argument, "a write needs at least one mutation");
    }
    store_.check_not_read_only();
    for (const mutation& change : asked.mutations) {
        store_.check_row(change.row);
    }
    if (!std::ranges::all_of(asked.conditions, [this](const auto& test) { return holds(test); })) {
        return plan_status::condition_failed;
    }
    for (const mutation& change : asked.mutations) {
        stage(change);
    }
    settle_version_deletes();
    if (collides(arrived)) {
        return plan_status::waits_for_stamp;
    }
    encode(asked);
    return plan_status::ready;
}

void write_planner::reset() {
    clear_and_trim(staged_);
    clear_and_trim(sorted_);
    clear_and_trim(body_);
    clear_and_trim(version_deletes_);
    restated_bytes_ = 0;
    found_.clear();
    values_.clear();
    answer_.clear();
    checked_stamp_ = {};
}

bool write_planner::holds(const condition& test) {
    store_.check_row(test.row);
    const cell_span found =
        test.filter
            ? look_up(test.row, query{.time = test.time, .filter = test.filter})
            : look_up(test.row, {.family = test.family, .qualifier = test.qualifier}, 1, test.time);
    if (found.empty()) {
        return !test.filter && troupe::holds(test, std::nullopt);
    }
    checked_stamp_ = std::max(checked_stamp_, found.begin()->stamp);
    return test.filter || troupe::holds(test, found.begin()->value);
}

void write_planner::stage(const mutation& change) {
    const bool removes = change.kind == mutation_kind::remove;
    if (change.cells.empty() && !removes) {
        refuse(change.row, "has no columns");
    }
    if (change.cells.empty()) {
        for (const family_schema& family : store_.schema().families) {
            stage_cell(change.row, family,
                       {.stamp = change.row_stamp, .type = cell_type::delete_family});
        }
    }
    newest_deleted_.clear();
    const family_schema* family = nullptr;
    const char* family_name = nullptr;
    for (const cell& given : change.cells) {
        if (family == nullptr || given.family.data() != family_name) {
            family = &family_named(given.family);
            family_name = given.family.data();
        }
        if (given.type == cell_type::burial || removes == (given.type == cell_type::put)) {
            refuse(change.row, "mixes puts and deletes in one mutation");
        }
        if (change.kind == mutation_kind::put) {
            stage_put(change.row, *family, given);
        } else if (removes) {
            stage_marker(change.row, *family, given);
        } else {
            stage_delta(change, *family, given);
        }
    }
}

void write_planner::stage_put(std::string_view row, const family_schema& family, cell put) {
    // The cell that a condition read must not eclipse the put, even if it is ahead of the clock.
    if (put.stamp == latest_stamp && checked_stamp_ > store_.clock.now()) {
        put.stamp = checked_stamp_;
    }
    stage_cell(row, family, put);
}

void write_planner::stage_delta(const mutation& change, const family_schema& family, cell delta) {
    const bool adds = change.kind == mutation_kind::increment;
    const auto amount = static_cast<std::uint64_t>(adds ? counter_in(change.row, delta) : 0);
    for (const cell& old : look_up(change.row, delta, 1, change.time)) {
        delta.value = values_.emplace_front(
            adds ? encode_counter(static_cast<std::int64_t>(counter_in(change.row, old) + amount))
                 : std::string(old.value).append(delta.value));
        const bool ahead = old.stamp > store_.clock.now();
        delta.stamp =
            ahead ? std::min(successor(old.stamp), stamp{raw(latest_stamp) - 1}) : latest_stamp;
        if (delta.time_to_live == cell::forever) {
            delta.time_to_live = old.time_to_live;
        }
    }
    stage_cell(change.row, family, delta, true);
}

void write_planner::stage_cell(std::string_view row, const family_schema& family, const cell& added,
                               bool returned) {
    if (raw(added.stamp) < 0 || added.time_to_live.count() < 0) {
        refuse(row, "has a negative timestamp or time to live");
    }
    check_size(row, added, store_.schema().settings, store_.resources.limits);
    // Field by field: a copy of the whole, just after it was unpacked, stalls the processor.
    staged_cell& staged = staged_.emplace_back();
    staged.row = row;
    staged.family = &family;
    staged.order = key_prefix(added.qualifier, 0);
    staged.stamped_here = added.stamp == latest_stamp;
    staged.returned = returned;
    staged.value.family = family.name;
    staged.value.qualifier = {added.qualifier.data(), added.qualifier.size()};
    staged.value.value = {added.value.data(), added.value.size()};
    staged.value.stamp = staged.stamped_here ? store_.clock.now() : added.stamp;
    staged.value.type = added.type;
    staged.value.time_to_live = added.time_to_live;
    // Until they are encoded, this sorts the later of two equal cells first.
    staged.value.sequence = sequence{staged_.size()};
}

const family_schema& write_planner::family_named(std::string_view name) const {
    const family_schema* family = store_.schema().find_family(name);
    if (family == nullptr) {
        throw_family_not_found(store_.schema(), name);
    }
    return *family;
}

cell_span write_planner::look_up(std::string_view row, const query& asked) {
    cell_collector sink(found_.emplace_front());
    if (auto order = store_.read_row(sought_row(row), asked, {store_.applied, store_.clock.now()},
                                     fetched_, sink)) {
        throw blocks_needed{std::move(*order)};
    }
    return found_.front().span();
}

cell_span write_planner::look_up(std::string_view row, const cell& column, std::uint32_t versions,
                                 time_range time) {
    query asked{.time = time, .versions = versions};
    asked.families[std::string(column.family)].qualifiers.emplace(column.qualifier);
    return look_up(row, asked);
}

/// Writes that have waited together were sent together, so they may share a version.
bool write_planner::collides(stamp arrived) const {
    const stamp_clock& clock = store_.clock;
    return std::ranges::any_of(staged_, [&](const staged_cell& staged) {
        return staged.stamped_here && staged.value.type == cell_type::put &&
               ((clock.has_deletes() && clock.was_deleted(hash_row(staged.row))) ||
                (staged.family->settings.max_versions > 1 && arrived == clock.now() &&
                 clock.was_written(
                     hash_cell(staged.row, staged.family->id, staged.value.qualifier))));
    });
}

void write_planner::note_in_clock(const staged_cell& staged) {
    if (staged.value.stamp != store_.clock.now()) {
        return;
    }
    if (staged.value.type != cell_type::put) {
        store_.clock.note_delete(hash_row(staged.row));
    } else if (staged.family->settings.max_versions > 1) {
        store_.clock.note_write(hash_cell(staged.row, staged.family->id, staged.value.qualifier));
    }
}

void write_planner::encode(const write& asked) {
    const auto same_row = [](const staged_cell& left, const staged_cell& right) {
        return left.row.data() == right.row.data() || left.row == right.row;
    };
    const auto cell_before = [](const staged_cell& left, const staged_cell& right) {
        return left.order != right.order ? left.order < right.order
                                         : sorts_before(left.value, right.value);
    };
    for (staged_cell& staged : staged_) {
        sorted_.push_back(&staged);
    }
    std::ranges::sort(sorted_, [&](const staged_cell* left, const staged_cell* right) {
        if (!same_row(*left, *right)) {
            return left->row < right->row;
        }
        return left->family != right->family ? left->family < right->family
                                             : cell_before(*left, *right);
    });

    const staged_cell* last = nullptr;
    const auto end_run = [&] {
        write_record{last->family->id, last->row, run_.run(), last->family->settings.fed}.append_to(
            body_);
        run_.clear();
    };
    for (staged_cell* next : sorted_) {
        staged_cell& staged = *next;
        staged.value.sequence = successor(store_.applied);
        if (staged.returned) {
            answer_.add(staged.value);
        }
        if (last != nullptr && (last->family != staged.family || !same_row(*last, staged))) {
            end_run();
        } else if (last != nullptr && !cell_before(*last, staged)) {
            continue;
        }
        last = &staged;
        run_.add(staged.value);
        note_in_clock(staged);
    }
    end_run();
    if (asked.nonce.value != 0) {
        write_record{{}, asked.mutations.front().row, {answer_.bytes()}}.append_to(body_);
    }
}

} // namespace troupe
