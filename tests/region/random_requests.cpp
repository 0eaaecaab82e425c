#include "tests/region/random_requests.hpp"

#include <algorithm>
#include <array>

#include "protocol/model/filter.hpp"
#include "tests/region/fake_node.hpp"

namespace troupe {

namespace {

constexpr const char* with_surplus = "three";
constexpr std::uint64_t wide = 150;

std::string wide_qualifier(std::uint64_t number) {
    return "w" + std::to_string(number);
}

} // namespace

random_requests::random_requests(unsigned seed)
    : random_(seed), key_prefix_(one_in(2) ? "" : "a long prefix that all rows share/"),
      rows_(one_in(2) ? 6 : 40) {
    std::vector<family_schema> families{
        {"all", {{"VERSIONS", "1000000"}}},
        {"by_turn", {{"VERSIONS", one_in(2) ? "1" : "3"}, {"NEW_VERSION_BEHAVIOR", "true"}}},
        {"expiring", {{"VERSIONS", one_in(2) ? "1" : "1000000"}, {"TTL", "1"}}},
        {"one"},
        {with_surplus, {{"VERSIONS", "3"}}}};
    std::ranges::shuffle(families, random_);
    families.resize(1 + below(3));
    for (family_schema& each : families) {
        each.attributes["COMPRESSION"] = std::array{"NONE", "LZ4", "ZSTD"}[below(3)];
        each.attributes["BLOCKSIZE"] = std::array{"64", "300", "2000", "65536"}[below(4)];
        each.attributes["BLOOMFILTER"] = one_in(3) ? "NONE" : "ROW";
    }
    schema_ = make_schema(std::move(families));
}

std::string random_requests::row() {
    const std::uint64_t number = below(rows_);
    return key_prefix_ + std::to_string(number / 2) + std::string(number % 2, '\0');
}

const family_schema& random_requests::family() {
    return schema_->families[below(schema_->families.size())];
}

std::string random_requests::qualifier() {
    return one_in(5) ? wide_qualifier(below(wide)) : std::array{"", "a", "ab", "z"}[below(4)];
}

std::string random_requests::value() {
    std::string text = std::to_string(below(4));
    text.resize(one_in(30) ? below(400) : 1, '.');
    return text;
}

/// Few enough that puts, deletes and time ranges often name the same one.
stamp random_requests::recent(stamp now) {
    return stamp{((raw(now) / 32) - static_cast<std::int64_t>(below(6))) * 32};
}

mutation random_requests::make_put(const std::string& row, stamp now) {
    mutation change{mutation_kind::put, row};
    const auto add = [&](const family_schema& to, const std::string& column) {
        const stamp own = recent(now);
        const bool allowed = to.settings.new_version_behavior || own > last_delete_[row];
        change.cells.add({to.name, column, value(), allowed && one_in(2) ? own : latest_stamp});
    };
    if (one_in(25)) {
        const family_schema& to = family();
        for (std::uint64_t number = below(wide); number < wide; ++number) {
            add(to, wide_qualifier(number));
        }
    }
    for (std::uint64_t left = 1 + below(3); left > 0; --left) {
        const family_schema& to = family();
        add(to, qualifier());
    }
    return change;
}

mutation random_requests::make_delete(const std::string& row, stamp now) {
    last_delete_[row] = now;
    mutation change{mutation_kind::remove, row};
    const stamp at = one_in(3) ? latest_stamp : recent(now);
    if (one_in(10)) {
        change.row_stamp = at;
        return change;
    }
    const family_schema& from = family();
    const std::array types{cell_type::delete_family,         cell_type::delete_column,
                           cell_type::delete_column,         cell_type::delete_version,
                           cell_type::delete_family_version, cell_type::delete_version};
    const cell_type type = types[below(from.name == with_surplus ? 3 : types.size())];
    change.cells.add({from.name, qualifier(), {}, at, type});
    return change;
}

mutation random_requests::make_delta(const std::string& row) {
    mutation change{one_in(2) ? mutation_kind::increment : mutation_kind::append, row};
    if (change.kind == mutation_kind::increment) {
        change.cells.add({family().name, "n", encode_counter(std::ssize(value()) - 2)});
    } else {
        change.cells.add({family().name, qualifier(), value()});
    }
    return change;
}

write random_requests::make_write(const std::string& first_row, const key_range& range, stamp now) {
    std::set<std::string> rows{first_row};
    while (one_in(5)) {
        if (const std::string other = row(); range.contains(other)) {
            rows.insert(other);
        }
    }
    write made;
    for (const std::string& each : rows) {
        if (one_in(4)) {
            made.mutations.push_back(make_delete(each, now));
        } else {
            made.mutations.push_back(one_in(5) ? make_delta(each) : make_put(each, now));
        }
    }
    if (one_in(6)) {
        made.conditions.push_back({.row = first_row,
                                   .family = family().name,
                                   .qualifier = qualifier(),
                                   .comparator = {.operand = one_in(2) ? "" : value()}});
    }
    return made;
}

query random_requests::make_query(stamp now) {
    query made{.versions = std::array{1U, 2U, all_versions}[below(3)]};
    while (one_in(3)) {
        family_selection& selection = made.families[family().name];
        while (!one_in(3)) {
            selection.qualifiers.insert(qualifier());
        }
    }
    if (one_in(4)) {
        made.time.from = one_in(2) ? stamp{0} : recent(now);
        made.time.to = std::max(made.time.from, one_in(4) ? latest_stamp : recent(now));
        made.family_times[with_surplus] = {made.time.from};
    }
    if (one_in(6)) {
        made.filter = make_filter(filters::column_prefix{qualifier()});
    }
    made.family_offset = one_in(6) ? below(4) : 0;
    made.family_limit = one_in(6) ? below(4) : unlimited;
    return made;
}

scan random_requests::make_scan(stamp now) {
    return {.start = one_in(2) ? "" : row(),
            .stop = one_in(3) ? row() : "",
            .include_start = !one_in(3),
            .include_stop = one_in(3),
            .reversed = one_in(2),
            .query = make_query(now),
            .limit = one_in(4) ? 1 + below(5) : unlimited,
            .batch = one_in(4) ? 1 + below(9) : unlimited,
            .allow_partial = one_in(3)};
}

} // namespace troupe
