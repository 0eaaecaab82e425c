#include "cli/shell/natives/requests.hpp"

#include <map>

#include "protocol/filter_language/parser.hpp"

namespace troupe::shell {

namespace {

std::uint64_t count_or_unlimited(const value& count) {
    return count.nil() ? unlimited : static_cast<std::uint64_t>(count.integer());
}

query read_query(const value& request) {
    query wanted;
    for (const value& column : request["columns"].items()) {
        family_selection& family = wanted.families[column["family"].text()];
        if (column["qualifier"].nil()) {
            family.qualifiers.clear();
        } else {
            family.qualifiers.insert(column["qualifier"].text());
        }
    }
    wanted.time = {stamp{request["from"].integer_or(0)},
                   stamp{request["to"].integer_or(raw(latest_stamp))}};
    wanted.versions = static_cast<std::uint32_t>(
        std::min<std::int64_t>(request["versions"].integer_or(1), all_versions));
    if (!request["filter"].nil()) {
        wanted.filter = parse_filter(request["filter"].text());
    }
    wanted.raw = request["raw"].truthy();
    wanted.cache_blocks = request["cache_blocks"].nil() || request["cache_blocks"].truthy();
    return wanted;
}

struct cell_change {
    mutation_kind kind;
    cell_type type;
};

cell_change change_named(const std::string& name) {
    static const std::map<std::string, cell_change> changes{
        {"put", {mutation_kind::put, cell_type::put}},
        {"increment", {mutation_kind::increment, cell_type::put}},
        {"append", {mutation_kind::append, cell_type::put}},
        {"delete_version", {mutation_kind::remove, cell_type::delete_version}},
        {"delete_column", {mutation_kind::remove, cell_type::delete_column}},
        {"delete_family_version", {mutation_kind::remove, cell_type::delete_family_version}},
        {"delete_family", {mutation_kind::remove, cell_type::delete_family}},
    };
    return changes.at(name);
}

} // namespace

get read_get(const value& request) {
    return {.row = request["row"].text(), .query = std::make_shared<query>(read_query(request))};
}

scan read_scan(const value& request) {
    scan wanted{.start = request["start"].text_or(""),
                .stop = request["stop"].text_or(""),
                .reversed = request["reversed"].truthy(),
                .query = read_query(request),
                .limit = count_or_unlimited(request["limit"]),
                .batch = count_or_unlimited(request["batch"]),
                .allow_partial = request["allow_partial"].truthy()};
    wanted.include_stop = !wanted.start.empty() && wanted.start == wanted.stop;
    if (const value& prefix = request["prefix"]; !prefix.nil()) {
        wanted.set_range(wanted.range().intersection({prefix.text(), prefix_end(prefix.text())}));
    }
    return wanted;
}

cell_format read_format(const value& request) {
    cell_format format;
    if (!request["formatter"].nil()) {
        format.general = &find_converter(request["formatter"].text());
    }
    for (const value& column : request["columns"].items()) {
        if (!column["converter"].nil()) {
            format.columns[column["family"].text() + ':' + column["qualifier"].text()] =
                &find_converter(column["converter"].text());
        }
    }
    format.max_length = count_or_unlimited(request["max_length"]);
    return format;
}

write read_write(const value& request, std::string_view row) {
    const stamp at{request["stamp"].integer_or(raw(latest_stamp))};
    const std::string& name = request["change"].text();
    mutation change{.kind = mutation_kind::remove, .row = std::string(row)};
    if (name == "delete_row") {
        change.row_stamp = at;
    } else {
        const auto [kind, type] = change_named(name);
        change.kind = kind;
        change.cells.add({.family = request["family"].text(),
                          .qualifier = request["qualifier"].text_or(""),
                          .value = request["value"].text_or(""),
                          .stamp = at,
                          .type = type,
                          .time_to_live = std::chrono::milliseconds(
                              request["time_to_live"].integer_or(cell::forever.count()))});
    }
    return {.mutations = {std::move(change)}};
}

} // namespace troupe::shell
