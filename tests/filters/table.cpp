#include "tests/filters/table.hpp"

#include <sstream>

#include "persistence/read/reader.hpp"
#include "protocol/filter_language/parser.hpp"

namespace troupe {
namespace {

row_list read_all(const store_view_ptr& view, const filter& test, scan asked) {
    asked.query.filter = make_filter(test.rule);
    asked.query.versions = all_versions;
    row_list rows;
    row_collector sink(rows);
    reader reading(view);
    reading.open(asked, {}, {sequence{unlimited}, stamp{1000}}, nullptr);
    reading.start_page(sink);
    reading.run();
    return rows;
}

} // namespace

filtered_table::filtered_table(std::string_view rows) : view_(std::make_shared<store_view>()) {
    auto schema = std::make_shared<table_schema>();
    for (const char* name : {"f", "g"}) {
        schema->families.push_back({.name = name, .settings = {.max_versions = 3}});
    }
    for (const family_schema& family : schema->families) {
        view_->families.push_back({&family, {std::make_shared<memstore>(meter_)}});
    }
    view_->schema = schema;

    std::istringstream words{std::string(rows)};
    std::string row;
    sequence written{};
    for (std::string word; words >> word;) {
        const std::size_t equals = word.find('=');
        if (equals == std::string::npos) {
            row = word;
            continue;
        }
        const std::size_t at = std::min(word.find('@'), equals);
        written = successor(written);
        run_builder run;
        run.add({.qualifier = std::string_view(word).substr(2, at - 2),
                 .value = std::string_view(word).substr(equals + 1),
                 .stamp = stamp{at == equals ? 1 : std::stoi(word.substr(at + 1))},
                 .sequence = written});
        view_->families[word[0] == 'f' ? 0 : 1].memstores[0]->add(row, run.run());
    }
}

std::string filtered_table::scan(const filter& test, troupe::scan asked) const {
    std::string text;
    for (const row_view& row : read_all(view_, test, std::move(asked))) {
        text += (text.empty() ? "" : " | ") + printable(row.key);
        for (const cell& found : row.cells) {
            text += " " + printable(found.family) + ":" + printable(found.qualifier);
            text += found.stamp == stamp{1} ? "" : "@" + std::to_string(raw(found.stamp));
            text += "=" + printable(found.value);
        }
    }
    return text;
}

std::string filtered_table::scan(std::string_view filter_text, troupe::scan asked) const {
    return scan(*parse_filter(filter_text), std::move(asked));
}

std::string filtered_table::keys(const filter& test, troupe::scan asked) const {
    std::string text;
    for (const row_view& row : read_all(view_, test, std::move(asked))) {
        text += (text.empty() ? "" : " ") + printable(row.key);
    }
    return text;
}

filter every_filter() {
    using namespace filters;
    const comparison test{compare_operator::greater, {comparator_kind::regex, "a+", 0, 34}};
    return {any_of{{
        {all_of{{{skip{make_filter(row{test})}}, {while_match{make_filter(family{test})}}}}},
        {qualifier{test}},
        {value{test}},
        {dependent_column{"f", "a", true, test}},
        {single_column_value{"f", "a", test, true, false, true}},
        {column_value{"f", "a", test}},
        {prefix{"r"}},
        {column_prefix{"a"}},
        {multiple_column_prefix{{"a", "b"}}},
        {column_range{"a", false, std::nullopt, true}},
        {column_count{3}},
        {column_pagination{1, 2, "b"}},
        {page{300}},
        {key_only{true}},
        {first_key_only{}},
        {first_key_matching_qualifiers{{"a"}}},
        {inclusive_stop{"r2"}},
        {timestamps{{stamp{1}, latest_stamp}, true}},
        {random_row{0.25F}},
        {fuzzy_row{{{"r?", std::string("\0\1", 2)}}}},
        {multi_row_range{{{"a", false, "b", true}}}},
        {reject_all{}},
    }}};
}

} // namespace troupe
