#include <fstream>
#include <random>
#include <sstream>

#include <boost/test/unit_test.hpp>

#include "cli/transfer/row_writer.hpp"
#include "tests/support/temporary_directory.hpp"
#include "tests/transfer/recorded_import.hpp"

using namespace troupe;
using namespace troupe::transfer;

namespace {

struct exporter {
    std::string contents() const {
        std::ostringstream text;
        text << std::ifstream(path).rdbuf();
        return text.str();
    }

    std::string write(const table_cells& rows, const transfer_options& options) const {
        output file(path);
        const auto writer = make_row_writer(
            file, options,
            options.columns.empty() ? std::vector<column>() : parse_columns(options.columns));
        for (const auto& [key, cells] : rows) {
            cell_list list;
            for (const auto& [name, value] : cells) {
                list.add({name.first, name.second, value});
            }
            writer->write({key, list.span()});
        }
        writer->finish();
        file.commit();
        return contents();
    }

    temporary_directory directory;
    std::string path = directory.path() + "/out";
};

std::string awkward_bytes(std::mt19937& random, std::size_t least) {
    static const std::vector<std::string> pieces{
        ",",  ";",  "|",    "\t", "\"",    "'",    "=",  "-",   "+",        "@",
        " ",  "\n", "\r",   "1",  "a",     "é",    "{",  ":",   "\xFF\xFE", "\xEF\xBB\xBF",
        "\\", "//", "sep=", "[",  "\\x41", "\x80", "PK", {'\0'}};
    std::string bytes;
    for (std::size_t count = least + random() % 4; count > 0; --count) {
        bytes += pieces[random() % pieces.size()];
    }
    return bytes;
}

table_cells awkward_table(std::mt19937& random, bool any_columns) {
    table_cells rows;
    for (unsigned cells = 1 + random() % 8; cells > 0; --cells) {
        const std::string key =
            rows.empty() || random() % 2 == 0 ? awkward_bytes(random, 1) : rows.begin()->first;
        const std::pair<std::string, std::string> name =
            any_columns ? std::pair{random() % 2 == 0 ? "f" : "=é g", awkward_bytes(random, 0)}
                        : std::pair{"f", std::string(random() % 2 == 0 ? "a" : "b")};
        rows[key][name] = awkward_bytes(random, 0);
    }
    return rows;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(writing, exporter)

BOOST_AUTO_TEST_CASE(any_bytes_survive_the_round_trip_in_every_format) {
    std::mt19937 random(1);
    for (int round = 0; round < 600; ++round) {
        const std::string format = std::array{"csv", "tsv", "jsonl"}[round % 3];
        const bool any_columns = random() % 2 == 0;
        const table_cells rows = awkward_table(random, any_columns);
        import_options options{{.format = format, .columns = any_columns ? "" : "KEY,f:a,f:b"}};
        const std::string text = write(rows, options);
        options.format = random() % 2 == 0 ? format : "";

        BOOST_TEST_INFO_SCOPE(options.format << ' ' << printable(text));
        const recorded_import found(text, options);
        BOOST_TEST_REQUIRE((found.rows == rows && found.bad_lines.empty()));
    }
}

BOOST_AUTO_TEST_CASE(rows_that_look_like_a_header_survive_the_round_trip) {
    const std::array words{"ID",     "KEY",  "KEY|x", "=_id", "name",
                           "f:name", "city", "a, b",  "A",    "7"};
    std::mt19937 random(1);
    const auto word = [&] { return words[random() % words.size()]; };
    for (int round = 0; round < 600; ++round) {
        table_cells rows;
        for (unsigned cells = 1 + random() % 6; cells > 0; --cells) {
            const char* key = random() % 2 == 0 ? "name" : word();
            const char* qualifier = random() % 2 == 0 ? "name" : "city";
            rows[key][{"f", qualifier}] = random() % 2 == 0 ? qualifier : word();
        }
        const import_options options{
            {.columns = round % 2 == 0 ? "KEY,f:name,f:city" : "f:name,KEY,f:city"}};
        const std::string text = write(rows, options);
        BOOST_TEST_INFO(printable(text));
        BOOST_TEST_REQUIRE((recorded_import(text, options).rows == rows));
    }
}

BOOST_AUTO_TEST_CASE(a_colon_or_a_backslash_can_separate_fields) {
    const table_cells rows{{"k:1", {{{"f", "a,b"}, "12:30\\"}}}};
    for (const char* separator : {":", "\\"}) {
        const import_options options{{.separator = separator}};
        BOOST_TEST((recorded_import(write(rows, options), options).rows == rows));
    }
}

BOOST_AUTO_TEST_CASE(a_column_that_first_appears_late_is_in_the_header) {
    table_cells rows;
    for (int row = 0; row < 3'000; ++row) {
        rows[std::to_string(row)][{"f", "b"}] = std::string(1'000, 'x');
    }
    rows["last"][{"f", "a"}] = "";
    const std::string text = write(rows, {});
    BOOST_TEST(text.starts_with("KEY,f:a,f:b\n0,,x"));
    BOOST_TEST(text.ends_with("\nlast,\"\",\n"));
}

BOOST_AUTO_TEST_CASE(formulas_are_guarded_and_numbers_are_not) {
    const table_cells rows{{"=k", {{{"@f", "a"}, "-1+cmd"}, {{"f", "b"}, "-12.5"}}},
                           {"z", {{{"@f", "a"}, "'=1"}, {{"f", "b"}, "a;=1"}}}};
    BOOST_TEST(write(rows, {}) == "KEY,\\x40f:a,f:b\n'=k,'-1+cmd,-12.5\nz,''=1,\"a;=1\"\n");
    BOOST_TEST(write(rows, {.columns = "f:b,KEY", .header = true, .raw = true}) ==
               "f:b,KEY\n-12.5,=k\n\"a;=1\",z\n");
}

BOOST_AUTO_TEST_CASE(an_export_that_fails_leaves_the_earlier_file_and_no_other) {
    const std::string earlier = write({{"k", {{{"f", "a"}, "1"}}}}, {});
    table_cells wide;
    for (int column = 0; column < 17'000; ++column) {
        wide["k"][{"f", std::to_string(column)}] = "1";
    }
    BOOST_CHECK_THROW(write(wide, {}), error);
    BOOST_TEST(contents() == earlier);
    BOOST_TEST(std::distance(std::filesystem::directory_iterator(directory.path()), {}) == 1);
}

BOOST_AUTO_TEST_SUITE_END()
