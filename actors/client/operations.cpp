#include "actors/client/operations.hpp"

namespace troupe {

namespace {

bool names_qualifier(std::string_view column) {
    return column.find(':') != std::string_view::npos;
}

cell cell_of(std::string_view column, std::string_view value = {}) {
    const std::size_t colon = column.find(':');
    return {.family = column.substr(0, colon),
            .qualifier = names_qualifier(column) ? column.substr(colon + 1) : std::string_view(),
            .value = value};
}

write write_of(mutation_kind kind, std::string row) {
    write change;
    change.mutations.push_back({.kind = kind, .row = std::move(row)});
    return change;
}

write write_of(mutation_kind kind, std::string row, const cell& only) {
    write change = write_of(kind, std::move(row));
    change.mutations.front().cells.add(only);
    return change;
}

} // namespace

get make_get(std::string row) {
    return {.row = std::move(row)};
}

get make_get(std::string row, const std::vector<std::string_view>& columns) {
    auto wanted = std::make_shared<query>();
    for (const std::string_view column : columns) {
        const cell named = cell_of(column);
        const auto [family, added] = wanted->families.try_emplace(std::string(named.family));
        auto& qualifiers = family->second.qualifiers;
        if (!names_qualifier(column)) {
            qualifiers.clear();
        } else if (added || !qualifiers.empty()) {
            qualifiers.emplace(named.qualifier);
        }
    }
    return {.row = std::move(row), .query = std::move(wanted)};
}

write make_put(std::string row, const std::vector<named_value>& values) {
    write change = write_of(mutation_kind::put, std::move(row));
    for (const auto& [column, value] : values) {
        change.mutations.front().cells.add(cell_of(column, value));
    }
    return change;
}

write make_increment(std::string row, std::string_view column, std::int64_t amount) {
    return write_of(mutation_kind::increment, std::move(row),
                    cell_of(column, encode_counter(amount)));
}

write make_append(std::string row, std::string_view column, std::string_view suffix) {
    return write_of(mutation_kind::append, std::move(row), cell_of(column, suffix));
}

write make_delete(std::string row) {
    return write_of(mutation_kind::remove, std::move(row));
}

write make_delete(std::string row, std::string_view column) {
    cell marker = cell_of(column);
    marker.type = names_qualifier(column) ? cell_type::delete_column : cell_type::delete_family;
    return write_of(mutation_kind::remove, std::move(row), marker);
}

condition make_condition(std::string row, std::string_view column, std::string_view expected) {
    const cell named = cell_of(column);
    return {.row = std::move(row),
            .family = std::string(named.family),
            .qualifier = std::string(named.qualifier),
            .comparator = {.operand = std::string(expected)}};
}

} // namespace troupe
