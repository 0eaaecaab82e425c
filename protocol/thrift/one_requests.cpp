#include "protocol/thrift/one_requests.hpp"

#include <fmt/core.h>

#include "protocol/filter_language/parser.hpp"

namespace troupe::thrift::one {

namespace {

struct column_name {
    explicit column_name(std::string_view column) : family(column.substr(0, column.find(':'))) {
        if (family.size() < column.size()) {
            qualifier = column.substr(family.size() + 1);
        }
    }

    std::string_view family;
    std::optional<std::string_view> qualifier;
};

cell cell_at(std::string_view column, std::string_view value = {}) {
    const column_name name(column);
    if (!name.qualifier) {
        throw error(
            error_code::invalid_argument,
            fmt::format("the column {} has no colon; write it as family:qualifier", quote(column)));
    }
    return {.family = name.family, .qualifier = *name.qualifier, .value = value};
}

cell marker_at(std::string_view column) {
    const column_name name(column);
    return {.family = name.family,
            .qualifier = name.qualifier.value_or(""),
            .type = name.qualifier ? cell_type::delete_column : cell_type::delete_family};
}

std::size_t packed_size(std::span<const column_change> changes) {
    constexpr std::size_t for_stamp = 16;
    constexpr std::size_t for_each_cell = 4;
    std::size_t size = for_stamp;
    for (const column_change& change : changes) {
        size += for_each_cell + change.column.size() + change.value.size();
    }
    return size;
}

void add_writes(mutation_kind kind, std::span<const row_changes> rows,
                const change_options& options, std::vector<operation>& to) {
    const bool deletes = kind == mutation_kind::remove;
    const auto attributes = mutation_attributes_of(options.attributes);
    for (const auto& [row, changes] : rows) {
        mutation gathered{.kind = kind};
        bool logged = true;
        for (const column_change& change : changes) {
            if (change.deletes != deletes) {
                continue;
            }
            if (gathered.cells.empty()) {
                gathered.row = checked_row(row);
                gathered.cells.reserve(packed_size(changes));
            }
            cell added = deletes ? marker_at(change.column) : cell_at(change.column, change.value);
            added.stamp = options.at;
            added.time_to_live = deletes ? cell::forever : attributes.time_to_live;
            gathered.cells.add(added);
            logged = change.logged;
        }
        if (!gathered.cells.empty()) {
            to.emplace_back(write_of(std::move(gathered),
                                     logged ? durability::sync_wal : durability::skip_wal));
        }
    }
}

} // namespace

query read_options::query() const {
    troupe::query asked{.time = checked_time_range(0, raw(before)),
                        .versions = checked_versions(versions)};
    for (const std::string_view column : columns) {
        const column_name name(column);
        select(name.family, name.qualifier, asked);
    }
    apply_read_attributes(attributes, asked);
    return asked;
}

std::shared_ptr<const query> read_options::shared_query() const {
    const bool plain =
        columns.empty() && before == latest_stamp && versions == 1 && attributes.empty();
    return plain ? nullptr : std::make_shared<troupe::query>(query());
}

void add_puts(std::span<const row_changes> rows, const change_options& options,
              std::vector<operation>& to) {
    add_writes(mutation_kind::put, rows, options, to);
}

void add_deletes(std::span<const row_changes> rows, const change_options& options,
                 std::vector<operation>& to) {
    add_writes(mutation_kind::remove, rows, options, to);
}

write delete_row(std::string_view row, const change_options& options) {
    mutation_attributes_of(options.attributes);
    return write_of(
        {.kind = mutation_kind::remove, .row = checked_row(row), .row_stamp = options.at});
}

write put_if(const row_changes& put, std::string_view column, std::string_view expected,
             const change_options& options) {
    std::vector<operation> puts;
    add_puts({&put, 1}, options, puts);
    if (puts.empty()) {
        throw error(error_code::invalid_argument,
                    "checkAndPut cannot delete; give a mutation whose isDelete is false");
    }
    write guarded = std::get<write>(std::move(puts.front()));
    const cell checked = cell_at(column);
    guarded.conditions.push_back({.row = std::string(put.row),
                                  .family = std::string(checked.family),
                                  .qualifier = std::string(checked.qualifier),
                                  .comparator = {.operand = std::string(expected)}});
    return guarded;
}

write to_increment(std::string_view row, std::string_view column, std::int64_t amount) {
    const column_name name(column);
    mutation increment{.kind = mutation_kind::increment, .row = checked_row(row)};
    increment.cells.add({.family = name.family,
                         .qualifier = name.qualifier.value_or(""),
                         .value = encode_counter(amount)});
    return write_of(std::move(increment));
}

write to_increment(const increment_message& message) {
    cell_at(message.column);
    return to_increment(message.row, message.column, message.amount);
}

write to_append(const append_message& message) {
    if (message.columns.size() != message.values.size()) {
        throw error(error_code::invalid_argument,
                    fmt::format("an append has {} columns and {} values; give one value a column",
                                message.columns.size(), message.values.size()));
    }
    mutation append{.kind = mutation_kind::append, .row = checked_row(message.row)};
    for (std::size_t index = 0; index < message.columns.size(); ++index) {
        append.cells.add(cell_at(message.columns[index], message.values[index]));
    }
    return write_of(std::move(append));
}

scan to_scan(const scan_message& message, attribute_views attributes) {
    const read_options options{.columns = {message.columns.begin(), message.columns.end()},
                               .before = stamp{message.before},
                               .attributes = std::move(attributes)};
    scan asked{
        .reversed = message.reversed, .query = options.query(), .batch = limit_from(message.batch)};
    set_bounds(message.start_row, message.stop_row, asked);
    asked.query.cache_blocks = message.cache_blocks;
    if (!message.filter_text.empty()) {
        asked.query.filter = parse_filter(message.filter_text);
    }
    return asked;
}

} // namespace troupe::thrift::one
