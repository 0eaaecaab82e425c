#include "protocol/rest/writes.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "protocol/model/schema_attributes.hpp"
#include "protocol/rest/values.hpp"

namespace troupe::rest {

namespace {

write write_of(mutation change) {
    write made;
    made.mutations.push_back(std::move(change));
    return made;
}

std::vector<cell> cells_of(const mutation& sent) {
    std::vector<cell> cells;
    for (const cell& each : sent.cells) {
        cells.push_back(each);
    }
    return cells;
}

/// The last cell is the one to check, and the others are the change.
write conditional(const mutation& sent, mutation_kind kind) {
    std::vector<cell> cells = cells_of(sent);
    const cell checked = cells.back();
    cells.pop_back();
    if (checked.type != cell_type::put) {
        refuse_family(checked.family);
    }

    mutation change{.kind = kind, .row = sent.row};
    if (kind == mutation_kind::remove && cells.empty()) {
        change.cells.add(
            {checked.family, checked.qualifier, {}, latest_stamp, cell_type::delete_column});
    }
    for (cell each : cells) {
        if (kind == mutation_kind::remove) {
            each.type = each.type == cell_type::put ? cell_type::delete_version : each.type;
            each.value = {};
        }
        change.cells.add(each);
    }
    if (kind == mutation_kind::put && !change.cells.find(checked.family, checked.qualifier)) {
        refuse("check=put needs the cells to write and then, last, one of their columns again with "
               "the value that it must have now");
    }

    write made = write_of(std::move(change));
    made.conditions.push_back({.row = sent.row,
                               .family = std::string(checked.family),
                               .qualifier = std::string(checked.qualifier),
                               .comparator = {.operand = std::string(checked.value)}});
    return made;
}

/// As in HBase, the cells' stamps are not used.
write accumulation(const mutation& sent, mutation_kind kind) {
    mutation change{.kind = kind, .row = sent.row};
    for (const cell& each : sent.cells) {
        const std::string value = kind == mutation_kind::increment
                                      ? encode_counter(read_integer(each.value, "an increment"))
                                      : std::string(each.value);
        change.cells.add({each.family, each.qualifier, value});
    }
    return write_of(std::move(change));
}

write write_of(mutation sent, write_kind kind) {
    switch (kind) {
    case write_kind::check_and_put:
        return conditional(sent, mutation_kind::put);
    case write_kind::check_and_delete:
        return conditional(sent, mutation_kind::remove);
    case write_kind::append:
        return accumulation(sent, mutation_kind::append);
    case write_kind::increment:
        return accumulation(sent, mutation_kind::increment);
    default:
        return write_of(std::move(sent));
    }
}

} // namespace

write_kind read_write_kind(std::string_view check) {
    constexpr std::array<std::string_view, 5> names{"", "PUT", "DELETE", "APPEND", "INCREMENT"};
    const auto* found = std::ranges::find(names, in_capitals(check));
    if (found == names.end()) {
        refuse(fmt::format("check must be put, delete, append or increment, not {}", quote(check)));
    }
    return static_cast<write_kind>(found - names.begin());
}

std::vector<operation> read_writes(std::string_view body, format form, write_kind kind,
                                   const cell_defaults& defaults) {
    std::vector<mutation> rows =
        read_cell_set(body, form, defaults, kind == write_kind::check_and_delete);
    if (kind != write_kind::put && rows.size() != 1) {
        refuse(fmt::format("a request with check= takes one row, not {}", rows.size()));
    }

    std::vector<operation> writes;
    writes.reserve(rows.size());
    for (mutation& each : rows) {
        writes.emplace_back(write_of(std::move(each), kind));
    }
    return writes;
}

write put_of(std::string row, std::string_view column, stamp at, std::string_view value) {
    const column_name name(column);
    if (!name.qualifier) {
        refuse_family(column);
    }
    mutation change{.row = std::move(row)};
    change.cells.add({name.family, *name.qualifier, value, at});
    return write_of(std::move(change));
}

write delete_of(std::string row, std::span<const std::string> columns, stamp until) {
    mutation change{.kind = mutation_kind::remove, .row = std::move(row), .row_stamp = until};
    for (const std::string& column : columns) {
        const column_name name(column);
        change.cells.add({name.family,
                          name.qualifier.value_or(""),
                          {},
                          until,
                          name.qualifier ? cell_type::delete_column : cell_type::delete_family});
    }
    return write_of(std::move(change));
}

} // namespace troupe::rest
