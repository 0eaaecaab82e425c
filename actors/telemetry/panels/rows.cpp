#include "actors/telemetry/panels/rows.hpp"

#include <absl/strings/str_split.h>

#include "protocol/filter_language/parser.hpp"
#include "protocol/model/unescape.hpp"

namespace troupe::telemetry {

namespace {

constexpr std::size_t most_cells = 200;
constexpr std::size_t longest_value = 2048;

/// A whole family wins over its columns.
void select_columns(query& selection, const std::string& list) {
    const std::vector<std::string> names =
        absl::StrSplit(list, absl::ByAnyChar(", "), absl::SkipEmpty());
    for (const std::string& name : names) {
        if (const std::size_t colon = name.find(':'); colon != name.npos) {
            selection.families[unescape(name.substr(0, colon))].qualifiers.insert(
                unescape(name.substr(colon + 1)));
        }
    }
    for (const std::string& name : names) {
        if (name.find(':') == name.npos) {
            selection.families[unescape(name)] = {};
        }
    }
}

key_range range_of(const arguments& asked, bool reversed) {
    const std::string prefix = asked.key("prefix");
    key_range range =
        key_range{asked.key("start"), asked.key("stop")}.intersection({prefix, prefix_end(prefix)});
    const std::string after = asked.key("after");
    if (after.empty()) {
        return range;
    }
    return range.intersection(reversed ? key_range{"", after} : key_range{after + '\0', ""});
}

json::object describe(const row_view& row) {
    json::array cells;
    bool more = false;
    for (const cell& each : row.cells) {
        more = cells.size() == most_cells;
        if (more) {
            break;
        }
        cells.emplace_back(json::object{{"family", printable(each.family)},
                                        {"qualifier", printable(each.qualifier)},
                                        // JavaScript's numbers cannot hold every stamp.
                                        {"timestamp", std::to_string(raw(each.stamp))},
                                        {"value", printable(each.value.substr(0, longest_value))},
                                        {"size", each.value.size()}});
    }
    return {{"key", printable(row.key)}, {"cells", std::move(cells)}, {"more_cells", more}};
}

} // namespace

browse_request read_browse_request(std::string_view query) {
    const arguments asked(query, {"table", "start", "stop", "prefix", "after", "columns", "filter",
                                  "versions", "reversed", "limit"});
    browse_request request{.table = asked.table(),
                           .portion = {.max_rows = asked.count("limit", 25, 500)}};
    scan& wanted = request.scan;
    wanted.reversed = asked.flag("reversed");
    wanted.set_range(range_of(asked, wanted.reversed));
    wanted.limit = request.portion.max_rows + 1;
    wanted.query.versions = static_cast<std::uint32_t>(asked.count("versions", 1, most_cells));
    wanted.query.family_limit = most_cells + 1;
    wanted.query.cache_blocks = false;
    select_columns(wanted.query, asked.text("columns"));
    if (const std::string filter = asked.text("filter"); !filter.empty()) {
        wanted.query.filter = parse_filter(filter);
    }
    return request;
}

json::object rows_panel(const scanned_rows& found) {
    json::array rows;
    for (const row_list& page : found.pages) {
        for (const row_view& row : page) {
            rows.emplace_back(describe(row));
        }
    }
    json::value after = found.ended || rows.empty() ? json::value() : rows.back().at("key");
    return {{"rows", std::move(rows)}, {"after", std::move(after)}};
}

} // namespace troupe::telemetry
