#include "actors/gateway/rest/url.hpp"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "protocol/rest/base64.hpp"
#include "protocol/rest/filter_model.hpp"
#include "protocol/rest/values.hpp"

namespace troupe::rest {

namespace {

std::string_view take_until(char separator, std::string_view& text) {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

/// As in HBase, a plus is a space even in a path.
std::string read_name(std::string_view text, bool base64) {
    return base64 ? read_base64(http::percent_decode(text), "a name in the URL")
                  : http::percent_decode(text, true);
}

std::optional<scan> read_bounds(std::string_view rows, bool base64) {
    const std::size_t comma = rows.find(',');
    if (comma == rows.npos && !rows.ends_with('*')) {
        return std::nullopt;
    }
    scan bounds;
    if (comma == rows.npos) {
        bounds.start = read_name(rows.substr(0, rows.size() - 1), base64);
        bounds.stop = prefix_end(bounds.start);
    } else if (rows.substr(0, comma).ends_with('*')) {
        refuse("a path names rows as PREFIX* or as START,STOP, not both; in a key, write a star as "
               "%2A and a comma as %2C");
    } else {
        set_bounds(bounds, read_name(rows.substr(0, comma), base64),
                   read_name(rows.substr(comma + 1), base64));
    }
    return bounds;
}

/// As in HBase, a stamp alone, or one before a zero, is the end of the range.
time_range read_times(std::string_view encoded) {
    const std::string decoded = http::percent_decode(encoded);
    std::string_view text = decoded;
    const std::int64_t first = read_integer(take_until(',', text), "the path's timestamp");
    const std::int64_t second = text.empty() ? 0 : read_integer(text, "the path's timestamp");
    return second == 0 ? make_time_range(0, first) : make_time_range(first, second);
}

std::shared_ptr<const filter> filter_in(const http::parameters& given) {
    const auto encoded = given.first("filter_b64");
    const std::string text = encoded ? read_base64(*encoded, "the parameter 'filter_b64'")
                                     : std::string(given.first("filter").value_or(""));
    return text.empty() ? nullptr : read_filter(text);
}

} // namespace

std::string_view take_segment(std::string_view& path) {
    return take_until('/', path);
}

std::int64_t integer_in(const http::parameters& given, std::string_view name,
                        std::int64_t otherwise) {
    const auto text = given.first(name);
    return text && !text->empty() ? read_integer(*text, fmt::format("the parameter '{}'", name))
                                  : otherwise;
}

bool flag_in(const http::parameters& given, std::string_view name, bool otherwise) {
    const auto text = given.first(name);
    return text && !text->empty() ? read_flag(*text, fmt::format("the parameter '{}'", name))
                                  : otherwise;
}

bool names_are_base64(const http::request& asked, const http::parameters& query) {
    constexpr auto names = std::to_array<std::string_view>(
        {"b64", "base64", "b64url", "base64url", "b64basic", "base64basic"});
    const auto header = asked.header("Encoding");
    const auto encoding = header ? header : query.first("e");
    if (encoding && std::ranges::find(names, *encoding) == names.end()) {
        refuse(fmt::format("the encoding of keys is {}, but must be one of {}", quote(*encoding),
                           fmt::join(names, ", ")));
    }
    return encoding.has_value();
}

read_options::read_options(const http::parameters& given)
    : versions(version_count(integer_in(given, "v", 1))), cache_blocks(!given.first("nocache")) {}

row_path::row_path(std::string_view path, bool base64, bool may_be_several) {
    path.remove_prefix(std::min(path.find_first_not_of('/'), path.size()));
    const std::string_view rows = take_segment(path);
    if (rows.empty()) {
        refuse("the URL names no row; a row key cannot be empty");
    }
    several = may_be_several ? read_bounds(rows, base64) : std::nullopt;
    if (!several) {
        row = read_name(rows, base64);
    }

    for (std::string_view list = take_segment(path); !list.empty();) {
        if (columns.emplace_back(read_name(take_until(',', list), base64)).empty()) {
            refuse("the URL has an empty name in its list of columns; write a comma in one as %2C");
        }
    }
    std::ranges::sort(columns);
    columns.erase(std::ranges::unique(columns).begin(), columns.end());

    if (const std::string_view times = take_segment(path); !times.empty()) {
        time = read_times(times);
    }
    if (!path.empty()) {
        refuse(fmt::format("the path goes on with {} after its row, columns and timestamp; write a "
                           "slash in a name as %2F",
                           quote(path)));
    }
}

std::shared_ptr<const query> row_path::selection(const read_options& options) const {
    if (columns.empty() && time == time_range() && options.versions == 1 && options.cache_blocks &&
        !options.filter) {
        return nullptr;
    }
    auto wanted = std::make_shared<query>(query{.time = time,
                                                .versions = options.versions,
                                                .filter = options.filter,
                                                .cache_blocks = options.cache_blocks});
    for (const std::string& column : columns) {
        select_column(*wanted, column);
    }
    return wanted;
}

std::vector<get> read_multiget(std::string_view columns, const http::parameters& given,
                               bool base64) {
    constexpr std::size_t max_column_bytes = 4 << 20;
    const std::vector<std::string_view> paths = given.all("row");
    if (paths.size() * columns.size() > max_column_bytes) {
        throw error(error_code::too_large,
                    fmt::format("the multiget's list of columns, once for each row, passes the "
                                "limit of {} bytes; divide it",
                                max_column_bytes));
    }
    std::vector<std::string> common;
    while (!columns.empty()) {
        common.push_back(http::percent_decode(take_until(',', columns)));
    }
    read_options options(given);
    options.filter = filter_in(given);

    std::vector<get> gets;
    gets.reserve(paths.size());
    for (const std::string_view each : paths) {
        row_path path(each, base64, false);
        path.columns.insert(path.columns.end(), common.begin(), common.end());
        std::ranges::sort(path.columns);
        gets.push_back({path.row, path.selection(options)});
    }
    return gets;
}

scan read_scan(const std::string& prefix, const http::parameters& given) {
    scan wanted{.reversed = flag_in(given, "reversed", false)};
    set_bounds(wanted, std::string(given.first("startrow").value_or("")),
               std::string(given.first("endrow").value_or("")));
    if (!prefix.empty()) {
        wanted.set_range(wanted.range().intersection({prefix, prefix_end(prefix)}));
    }
    if (const auto limit = given.first("limit"); limit && !limit->empty()) {
        wanted.limit = read_integer(*limit, "the parameter 'limit'", 0);
    }
    if (const std::int64_t batch = integer_in(given, "batchsize", 0); batch > 0) {
        wanted.batch = batch;
    }

    query& cells = wanted.query;
    for (const std::string_view column : given.all("column")) {
        const absl::string_view name = absl::StripAsciiWhitespace({column.data(), column.size()});
        select_column(cells, {name.data(), name.size()});
    }
    cells.time = make_time_range(integer_in(given, "starttime", 0),
                                 integer_in(given, "endtime", raw(latest_stamp)));
    cells.versions = version_count(integer_in(given, "maxversions", 1));
    cells.cache_blocks = flag_in(given, "cacheblocks", true);
    cells.filter = filter_in(given);
    return wanted;
}

} // namespace troupe::rest
