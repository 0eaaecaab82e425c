#include <array>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "protocol/model/filter.hpp"
#include "protocol/rest/base64.hpp"
#include "protocol/rest/cell_set_writer.hpp"
#include "protocol/rest/definitions.hpp"
#include "protocol/rest/descriptions.hpp"
#include "protocol/rest/filter_model.hpp"
#include "protocol/rest/writes.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

using namespace troupe;
using namespace troupe::rest;
using namespace std::string_literals;

namespace {

constexpr std::array forms{format::json, format::xml, format::protobuf};

std::string random_bytes(std::mt19937& random, std::size_t least, std::size_t most) {
    std::string bytes(least + (random() % (most - least + 1)), '\0');
    for (char& byte : bytes) {
        byte = static_cast<char>(random());
    }
    return bytes;
}

std::vector<mutation> random_rows(std::mt19937& random) {
    std::vector<mutation> rows(1 + (random() % 4));
    for (mutation& row : rows) {
        row.row = random_bytes(random, 1, 20);
        for (std::size_t left = 1 + (random() % 4); left > 0; --left) {
            row.cells.add({left % 2 == 0 ? "a" : "family", random_bytes(random, 0, 9),
                           random_bytes(random, 0, random() % 20 == 0 ? 40'000 : 200),
                           stamp(random() % 2 == 0 ? random() : 0)});
        }
    }
    return rows;
}

std::string written(const std::vector<mutation>& rows, format form) {
    cell_set_writer writer(form);
    for (const mutation& row : rows) {
        writer.add(row.row, row.cells.span());
    }
    writer.finish();
    return writer.take();
}

bool refuses(std::string_view body, format form, std::string_view cause) {
    return reports(failure_of([&] { read_cell_set(body, form, {}, false); }),
                   error_code::invalid_argument, cause);
}

std::string repeated(std::string_view piece, std::size_t times) {
    std::string text;
    for (; times > 0; --times) {
        text += piece;
    }
    return text;
}

table_schema sample_schema() {
    table_schema schema{.name = {"default", "t"},
                        .families = {{"a", {{"VERSIONS", "3"}, {"note", "<\"é\"> &"}}}, {"b"}},
                        .attributes = {{"READONLY", "true"}}};
    resolve(schema);
    return schema;
}

/// Damaged input is read, or refused as the client's mistake. Both must happen.
void fuzz(const std::string& sample, const std::function<void(const std::string&)>& read) {
    read(sample);
    mutator damage(sample.size());
    int refused = 0;
    constexpr int rounds = 2'000;
    for (int round = 0; round < rounds; ++round) {
        const std::string input = damage(sample);
        if (const auto failure = failure_of([&] { read(input); })) {
            BOOST_REQUIRE_MESSAGE(failure->remedy() == remedy::fix_request, printable(input));
            ++refused;
        }
    }
    BOOST_TEST((refused > 0 && refused < rounds), refused << " refused of " << printable(sample));
}

} // namespace

BOOST_AUTO_TEST_SUITE(cell_sets)

BOOST_AUTO_TEST_CASE(any_bytes_come_back_from_every_form) {
    std::mt19937 random(1);
    for (int round = 0; round < 200; ++round) {
        const std::vector<mutation> rows = random_rows(random);
        for (const format form : forms) {
            const auto again = read_cell_set(written(rows, form), form, {}, false);
            BOOST_REQUIRE(again.size() == rows.size());
            for (std::size_t index = 0; index < rows.size(); ++index) {
                BOOST_REQUIRE(again[index].row == rows[index].row);
                BOOST_REQUIRE(again[index].cells.bytes() == rows[index].cells.bytes());
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(they_are_written_as_hbase_writes_them) {
    std::vector<mutation> rows{{.row = "r2"}};
    rows[0].cells.add({"a", "x", "two", stamp{5}});
    BOOST_TEST(written(rows, format::json) ==
               R"({"Row":[{"key":"cjI=","Cell":[{"column":"YTp4","timestamp":5,"$":"dHdv"}]}]})");
    BOOST_TEST(
        written(rows, format::xml)
            .ends_with(
                R"(<CellSet><Row key="cjI="><Cell column="YTp4" timestamp="5">dHdv</Cell></Row></CellSet>)"));
    BOOST_TEST(written(rows, format::protobuf) == "\n\x12\n\x02r2\x12\x0c\x12\x03"
                                                  "a:x\x18\x05\"\x03two");
}

BOOST_AUTO_TEST_CASE(json_may_have_any_order_escapes_nulls_and_a_byte_order_mark) {
    const std::vector<std::string> columns{"f:q"};
    const auto rows = read_cell_set(
        "\xef\xbb\xbf"
        R"({"Row": [{"Cell": [{"\u0024": "\/\/8=\n", "timestamp": 5.7, "column": null}], "key": "aw"},
                    {"Cell": [{"timestamp": "6", "column": "Zzo="}]}]})",
        format::json, {"path", columns}, false);
    BOOST_REQUIRE(rows.size() == 2U);
    BOOST_TEST(rows[0].row == "k");
    BOOST_TEST(rows[0].cells.bytes() == cell_list().add({"f", "q", "\xff\xff", stamp{5}}).bytes());
    BOOST_TEST(rows[1].row == "path");
    BOOST_TEST(rows[1].cells.bytes() == cell_list().add({"g", "", "", stamp{6}}).bytes());
}

BOOST_AUTO_TEST_CASE(a_mistake_is_named) {
    BOOST_TEST(refuses(R"({"Row":)", format::json, "not well-formed JSON"));
    BOOST_TEST(refuses(R"({} {})", format::json, "extra data"));
    BOOST_TEST(refuses(R"({"rows":[]})", format::json, "the field 'rows'"));
    BOOST_TEST(refuses(R"({"Row":[{"key":"a:b"}]})", format::json, "not base64"));
    BOOST_TEST(refuses(R"({"Row":[{"key":"aw=="}]})", format::json, "has no cells"));
    BOOST_TEST(refuses(R"({"Row":[{"Cell":[{"column":"Zg=="}]}]})", format::json, "no colon"));
    BOOST_TEST(refuses(R"({"Row":[{"Cell":[{"column":"Zjo="}]}]})", format::json, "has no key"));
    BOOST_TEST(refuses(R"({"Row":[{"Cell":[{"$":7}]}]})", format::json, "the number '7'"));
    BOOST_TEST(refuses(R"({"Row":[{"Cell":[{"timestamp":0e999}]}]})", format::json, "'0e999'"));
    BOOST_TEST(refuses("<Scanner/>", format::xml, "one <CellSet> element"));
    BOOST_TEST(refuses("<CellSet><row/></CellSet>", format::xml, "only <Row> elements, not 'row'"));
    BOOST_TEST(refuses("<CellSet><Row id='1'/></CellSet>", format::xml, "not 'id'"));
    BOOST_TEST(refuses("\n\x7f", format::protobuf, "malformed"));
}

BOOST_AUTO_TEST_CASE(xml_entities_are_never_expanded) {
    const std::string row =
        "<CellSet><Row key='aw=='><Cell column='Zjo='>&e;</Cell></Row></CellSet>";
    BOOST_TEST(refuses("<!DOCTYPE CellSet [<!ENTITY e 'dg=='>]>" + row, format::xml, "DOCTYPE"));
    BOOST_TEST(refuses(row, format::xml, "'&e;', which is not base64"));
}

BOOST_AUTO_TEST_CASE(too_many_rows_or_tags_are_refused) {
    const auto is_too_large = [](const std::string& body, format form, std::string_view cause) {
        const std::vector<std::string> columns{"f:"};
        return reports(failure_of([&] { read_cell_set(body, form, {"r", columns}, false); }),
                       error_code::too_large, cause);
    };
    BOOST_TEST(is_too_large(repeated("\n\x02\x12\0"s, max_cell_set_rows + 1), format::protobuf,
                            "1000000 rows"));
    BOOST_TEST(is_too_large(repeated("<a>", 4'000'001), format::xml, "4000000 tags"));
}

BOOST_AUTO_TEST_CASE(a_row_too_large_for_a_frame_goes_on_in_the_next) {
    cell_list cells;
    for (const char* qualifier : {"a", "b", "c"}) {
        cells.add({"f", qualifier, std::string(30'000, 'v'), stamp{1}});
    }
    cell_set_writer writer(format::protobuf, true);
    writer.add("row", cells.span());
    const std::string frames = writer.take();

    std::vector<std::size_t> counts;
    for (checked_reader in(frames); !in.rest().empty();) {
        const std::size_t high = in.byte();
        const auto rows =
            read_cell_set(in.take((high << 8) | in.byte()), format::protobuf, {}, false);
        counts.push_back(rows.at(0).cells.span().count());
    }
    BOOST_TEST(counts == (std::vector<std::size_t>{2, 1}));

    const cell_list huge = cell_list().add({"f", "q", std::string(70'000, 'v')});
    BOOST_TEST(reports(failure_of([&] { writer.add("row", huge.span()); }),
                       error_code::invalid_argument, "use a scanner"));
}

BOOST_AUTO_TEST_CASE(damaged_ones_are_read_or_refused) {
    cell_list cells;
    cells.add({"f", "q", "a value", stamp{1'000}}).add({"g", "", "", stamp{2}});
    for (const format form : forms) {
        for (const write_kind kind : {write_kind::put, write_kind::check_and_delete}) {
            fuzz(written({{.row = "row", .cells = cells}}, form),
                 [&](const std::string& body) { read_writes(body, form, kind, {}); });
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(definitions)

BOOST_AUTO_TEST_CASE(a_described_schema_defines_the_same_table) {
    for (const format form : forms) {
        table_schema again = read_schema(describe_schema(sample_schema(), form), form);
        again.name = sample_schema().name;
        resolve(again);
        BOOST_TEST(again.settings.read_only);
        BOOST_TEST(describe_schema(again, format::text) ==
                   describe_schema(sample_schema(), format::text));
    }
}

BOOST_AUTO_TEST_CASE(described_properties_define_the_same_namespace) {
    for (const attribute_map& properties : {attribute_map(), {{"a b", "<&>"}, {"c", ""}}}) {
        for (const format form : forms) {
            BOOST_TEST(
                (read_properties(describe_namespace("n", properties, form), form) == properties));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_filter_means_the_same_in_json_as_in_the_language) {
    const std::vector<std::pair<std::string, std::string>> pairs{
        {R"({"type":"PrefixFilter","value":"cg=="})", "PrefixFilter('r')"},
        {R"({"type":"PageFilter","value":"7"})", "PageFilter(7)"},
        {R"({"type":"ColumnPaginationFilter","limit":2,"offset":3})",
         "ColumnPaginationFilter(2, 3)"},
        {R"({"type":"ColumnRangeFilter","minColumn":"YQ==","minColumnInclusive":false,
             "maxColumn":"Yg==","maxColumnInclusive":true})",
         "ColumnRangeFilter('a', false, 'b', true)"},
        {R"({"type":"SingleColumnValueExcludeFilter","family":"Zg==","qualifier":"cQ==","op":"LESS",
             "ifMissing":true,"comparator":{"type":"BinaryComparator","value":"dg=="}})",
         "SingleColumnValueExcludeFilter('f', 'q', <, 'binary:v', true, true)"},
        {R"({"type":"FilterList","op":"MUST_PASS_ONE","filters":[{"type":"KeyOnlyFilter"},
             {"type":"SkipFilter","filters":[{"type":"ColumnPrefixFilter","value":"cQ=="}]}]})",
         "KeyOnlyFilter() OR SKIP ColumnPrefixFilter('q')"},
    };
    for (const auto& [json, text] : pairs) {
        BOOST_TEST((encode_filter(*read_filter(json)) == encode_filter(*read_filter(text))), text);
        fuzz(json, [](const std::string& damaged) { read_filter(damaged); });
    }
}

BOOST_AUTO_TEST_CASE(nesting_is_bounded) {
    const auto nested = [](std::size_t depth) {
        return repeated(R"({"type":"SkipFilter","filters":[)", depth) +
               R"({"type":"KeyOnlyFilter"})" + repeated("]}", depth);
    };
    BOOST_TEST(!failure_of([&] { read_filter(nested(max_filter_nesting)); }));
    BOOST_TEST(!!failure_of([&] { read_filter(nested(max_filter_nesting + 1)); }));
    BOOST_TEST(reports(failure_of([&] { read_filter(nested(100'000)); }),
                       error_code::invalid_argument, "too deep"));

    const std::string xml = "<Scanner>" + repeated("<a>", 100'000) + repeated("</a>", 100'000);
    BOOST_TEST(reports(failure_of([&] { read_scanner(xml + "</Scanner>", format::xml); }),
                       error_code::invalid_argument, "nested"));
}

BOOST_AUTO_TEST_CASE(damaged_ones_are_read_or_refused) {
    const std::array scanners{
        R"({"startRow":"YQ==","column":["Zjpx"],"batch":3,"endTime":90,"filter":"KeyOnlyFilter() "})"s,
        R"(<Scanner startRow="YQ==" batch="3" endTime="90"><column>Zjpx</column></Scanner>)"s,
        "\n\x01r\x1a\x03\x66:q\x20\x03\x30\x5a"s};
    for (std::size_t index = 0; index < forms.size(); ++index) {
        const format form = forms[index];
        BOOST_TEST(read_scanner(scanners[index], form).cells_per_page == 3U);
        fuzz(scanners[index], [&](const std::string& body) { read_scanner(body, form); });
        fuzz(describe_namespace("n", {{"key", "value"}}, form),
             [&](const std::string& body) { read_properties(body, form); });
        fuzz(describe_schema(sample_schema(), form),
             [&](const std::string& body) { read_schema(body, form); });
    }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(base64_is_read_in_both_alphabets_with_or_without_padding) {
    for (const char* text : {"+/8=", "-_8", " +/\n8= "}) {
        BOOST_TEST(read_base64(text, "it") == "\xfb\xff");
    }
    for (const char* text :
         {"a", "a===", "====", "=aaa", "aa=a", "YQ==YQ==", "a:bc", "ab\xff\xff"}) {
        BOOST_TEST(!!failure_of([&] { read_base64(text, "it"); }), text);
    }
}

BOOST_AUTO_TEST_CASE(the_media_type_is_chosen_by_weight_and_then_by_closeness) {
    const auto chosen = [](std::string_view header) {
        const auto type = choose_media(header, std::array{media::text, media::xml, media::json});
        return type ? type->name : "none";
    };
    BOOST_TEST(chosen("*/*") == "text/plain");
    BOOST_TEST(chosen("*/*, Application/JSON; charset=utf-8") == "application/json");
    BOOST_TEST(chosen("application/json;q=0.5, text/xml") == "text/xml");
    BOOST_TEST(chosen("image/png, application/*;q=.1") == "application/json");
    BOOST_TEST(chosen("image/png, text/xml;q=0") == "none");
}
