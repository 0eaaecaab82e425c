#include <random>

#include <boost/test/unit_test.hpp>

#include "tests/support/failure.hpp"
#include "tests/transfer/recorded_import.hpp"

using namespace troupe;
using namespace troupe::transfer;

namespace {

constexpr const char* clean = "id,name,zip\n1,\"Inés, M\",00725\n2,Bob,83702\n";
constexpr const char* clean_rows = "1{f:name=Inés, M f:zip=00725}2{f:name=Bob f:zip=83702}";

import_options with_columns(const char* columns) {
    return {{.columns = columns}};
}

std::string read(const std::string& text, const import_options& options = {}) {
    const recorded_import found(text, options);
    return found.text() + (found.bad_lines.empty() ? "" : " bad " + found.bad_lines);
}

bool refused(const std::string& text, std::string_view cause, const import_options& options = {}) {
    return reports(failure_of([&] { read(text, options); }), error_code::invalid_argument, cause);
}

std::string in_utf16(std::u16string_view text) {
    return {reinterpret_cast<const char*>(text.data()), 2 * text.size()};
}

} // namespace

BOOST_AUTO_TEST_SUITE(reading)

BOOST_AUTO_TEST_CASE(a_file_as_people_save_it_gives_the_clean_files_rows) {
    const std::string body = clean;
    const std::vector<std::string> forms{
        body,
        "\xEF\xBB\xBF" + body,
        in_utf16(u"\uFEFFid\tname\tzip\r\n1\t\"Inés, M\"\t00725\r\n2\tBob\t83702\r\n"),
        "id,name,zip\r1,\"Inés, M\",00725\r2,Bob,83702",
        "id;name;zip\n1;Inés, M;00725\n2;Bob;83702\n",
        "sep=|\r\nid|name|zip\r\n1|Inés, M|00725\r\n2|Bob|83702\r\n",
        "ID ,Name ,ZIP \n1,\"Inés, M\",00725\n\n  \n2,Bob,83702\n,,\n",
        "id, name, zip\n1, \"Inés, M\", 00725\n2, Bob, 83702\n",
        "id, name, zip\n1,\"Inés, M\", 00725\n2, Bob, 83702\n",
        "id,name,zip,\n1,\"Inés, M\",00725,\n2,Bob,83702,\n",
        "\"id\",\"name\",\"zip\"\n\"1\",\"Inés, M\",\"00725\"\n\"2\",\"Bob\",\"83702\"\n",
        "zip,name,id\n00725,\"Inés, M\",1\n83702,Bob,2\n",
        "Customers\n\n" + body,
        "Customers,,\nExported,2024-01-02,\n,,\n" + body,
        std::string(R"({"id":1,"name":"In\u00e9s, M","zip":"00725"})") + "\r\n\n" +
            "{\"zip\":83702,\"name\":\"Bob\",\"id\":\"2\",\"fax\":null}",
    };
    for (const std::string& form : forms) {
        BOOST_TEST(read(form) == clean_rows);
    }
    BOOST_TEST(read("id,name\n1,In\xE9s\n", {{}, "", "windows-1252"}) == "1{f:name=Inés}");
}

BOOST_AUTO_TEST_CASE(a_first_line_of_data_is_never_taken_for_a_header) {
    BOOST_TEST(read("1,Ann,00725\n2,Bob,83702\n") ==
               "1{f:c2=Ann f:c3=00725}2{f:c2=Bob f:c3=83702}");
    BOOST_TEST(read("row1,a\nrow2,b\n") == "row1{f:c2=a}row2{f:c2=b}");
    BOOST_TEST(read("x,a,b\ny,1,2\n", with_columns("KEY,f:a,g:b")) ==
               "x{f:a=a g:b=b}y{f:a=1 g:b=2}");
    BOOST_TEST(read("A,a\nE1,b\n", with_columns("KEY,f:a")) == "A{f:a=a}E1{f:a=b}");
    BOOST_TEST(read("short\n2,b\n3,c\n", with_columns("KEY,f:a")) == "2{f:a=b}3{f:a=c} bad 1");
}

BOOST_AUTO_TEST_CASE(with_columns_a_header_must_name_one_of_them) {
    const import_options names = with_columns("KEY,f:name");
    for (const char* text : {"ID,Idaho\nIL,Illinois\n", "KEY,West\n", "total,all\n1,Ann\n"}) {
        BOOST_TEST(refused(text, "--header or --no-header", names));
    }
    BOOST_TEST(refused("States\nID,Idaho\nIL,Illinois\n", "--no-header", names));
    for (const char* header :
         {"ID,Name\n", "KEY,f:name\n", "\"id\",\"name\"\n", "Title\nid,name\n"}) {
        BOOST_TEST(read(std::string(header) + "IL,Illinois\n", names) == "IL{f:name=Illinois}");
    }
}

BOOST_AUTO_TEST_CASE(a_lone_return_is_a_byte_in_a_file_that_has_line_feeds) {
    BOOST_TEST(read("id,a\n2,y\rz\n3,w\n") == "2{f:a=y\rz}3{f:a=w}");
    BOOST_TEST(read("id,a\r\n2,\"y\rz\"\r\n3,\"a\"b\rc\r\n4\r\n") == "2{f:a=y\rz} bad 3 4");
    BOOST_TEST(read("{\"id\":1,\r\"a\":2}\n7\n") == "1{f:a=2} bad 2");
    BOOST_TEST(refused("id,a\r1,b\r2,c\n", "line end"));
}

BOOST_AUTO_TEST_CASE(a_separator_works_or_is_refused_with_its_cause) {
    BOOST_TEST(read("id:a\n1:x\n", {{.separator = ":"}}) == "1{f:a=x}");
    BOOST_TEST(refused(clean, "encloses fields", {{.separator = "\""}}));
    BOOST_TEST(refused(clean, "letter or digit", {{.separator = "x"}}));
    BOOST_TEST(refused(clean, "not one ASCII", {{.separator = "§"}}));
}

BOOST_AUTO_TEST_CASE(columns_rename_skip_and_pass_over_a_header) {
    BOOST_TEST(read(clean, {{.columns = "KEY,-,g:code", .header = true}}) ==
               "1{g:code=00725}2{g:code=83702}");
    BOOST_TEST(read(clean, {{}, "ZIP"}).starts_with("00725{f:id=1 f:name=Inés, M}"));
    BOOST_TEST(read("{\"id\":1,\"a\":2,\"b\":3}", with_columns("KEY,g:b")) == "1{g:b=3}");
}

BOOST_AUTO_TEST_CASE(what_could_be_read_in_two_ways_is_refused_with_its_cause) {
    BOOST_TEST(refused("country,2019\nChad,15\n", "--header"));
    BOOST_TEST(refused("1;2,5\n2;3,5\n", "--separator"));
    BOOST_TEST(refused("Customers\n1,Ann\n2,Bob\n", "--skip-lines"));
    BOOST_TEST(refused("id name\n1 Ann\n", "has one field"));
    BOOST_TEST(refused("id,a,A\n1,2,3\n", "f:a twice"));
    BOOST_TEST(refused(clean, "file's order", with_columns("KEY,f:zip,f:name")));
    BOOST_TEST(refused(clean, "name KEY once", with_columns("f:a,f:b,f:c")));
    BOOST_TEST(refused("[{\"id\":1}]", "JSON array"));
    BOOST_TEST(refused("PK\x03\x04", "spreadsheet"));
    BOOST_TEST(refused(in_utf16(u"id,a\n"), "--encoding"));
}

BOOST_AUTO_TEST_CASE(a_file_with_no_line_has_no_rows_and_a_totals_row_is_pointed_out) {
    BOOST_TEST(read("\n", {{.format = "csv"}}) == "");
    BOOST_TEST(
        recorded_import("id,n\n1,2\nTotal,2\n")
            .notes.ends_with("Line 3 looks like a row of totals, and is loaded as any other."));
}

BOOST_AUTO_TEST_CASE(a_file_that_is_not_utf8_is_pointed_out) {
    const std::string western = "id,city\r\n1,K\xF6ln";
    BOOST_TEST(recorded_import(western).notes.ends_with("such as cp1252."));
    BOOST_TEST(recorded_import(western, {.encoding = "cp1252"}).notes.ends_with("KEY,f:city"));
    BOOST_TEST(recorded_import("id,city\n1,Köln\n").notes.ends_with("KEY,f:city"));
}

BOOST_AUTO_TEST_CASE(values_are_kept_byte_for_byte) {
    BOOST_TEST(read("id,v\n1, a \n2,C:\\x41\n3,5\" disk\n4,\"a\r\n\"\"b\"\n5,'=x\n6,\xE9\n") ==
               "1{f:v= a }2{f:v=C:\\x41}3{f:v=5\" disk}4{f:v=a\r\n\"b}5{f:v='=x}6{f:v=\xE9}");
    BOOST_TEST(read("id,a,b\n1,,\"\"\n") == "1{f:b=}");
    BOOST_TEST(read("id\tv\n1\t\"Hi\" she said\n") == "1{f:v=\"Hi\" she said}");
    BOOST_TEST(read(R"({"id":1,"a":1.50,"b":-1E+2,"c":123456789012345678901234567890,"d":-0})") ==
               "1{f:a=1.50 f:b=-1E+2 f:c=123456789012345678901234567890 f:d=-0}");
    BOOST_TEST(read(R"({"id":1,"a":{"x":[1.0,"[",null,{}],"y":true},"b":{"$base64":"/w=="}})") ==
               "1{f:a={\"x\":[1.0,\"[\",null,{}],\"y\":true} f:b=\xFF}");
}

BOOST_AUTO_TEST_CASE(bad_lines_are_reported_by_number_and_the_rest_are_read) {
    BOOST_TEST(read("id,a\n1,\"x\ny\"\n2\n3,a,b\n,a\n4,\n5,\"open\n6,ok\n7,\"z\"\n") ==
               "1{f:a=x\ny}6{f:a=ok}7{f:a=z} bad 4 5 6 7 8");
    BOOST_TEST(read("{\"id\":1,\"a\":1}\n{\"id\":2,\n7\n{\"a\":1}\n{\"id\":3,\"a\":1,\"a\":2}\n"
                    "{\"id\":4,\"a\":1} x\n{\"id\":5,\"a\":" +
                    std::string(10'000, '[') + "\n{\"id\":6,\"a\":\"\xFF\"}\n{\"id\":7,\"a\":1}") ==
               "1{f:a=1}7{f:a=1} bad 2 3 4 5 6 7 8");
}

BOOST_AUTO_TEST_CASE(quotes_that_never_pair_up_stop_the_import_early) {
    std::string text = "id,a\n";
    for (int line = 0; line < 2'000; ++line) {
        text += std::string(1'000, 'a') + "\",\"\n";
    }
    BOOST_TEST(refused(text, "--no-quotes"));
}

BOOST_AUTO_TEST_CASE(a_mutated_file_reads_the_same_through_any_window) {
    const std::vector<std::string> seeds{
        "Title\r\n" + std::string(clean) + "3,\"a\r\n\"\"b\",\n",
        "KEY\tf:a\tg:\\x00\nk\t\"x\ty\"\t'=1\n",
        "{\"id\":1,\"a\":[1.5,{\"b\":\"\\n\"}]}\r\n{\"id\":2,\"a\":{\"$base64\":\"AA==\"}}\n",
        in_utf16(u"\uFEFFid;a\r\n1;\U0001F600\r\n2;b\r\n"),
    };
    constexpr std::string_view alphabet = "\"\"\r\n,;\t {}[]:\\'0a\xFF";
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < 8'000; ++round) {
        std::string text = seeds[round % seeds.size()];
        for (unsigned changes = random() % 4; changes > 0; --changes) {
            text.replace(random() % text.size(), random() % 3, random() % 3,
                         alphabet[random() % alphabet.size()]);
        }
        const auto through = [&](std::size_t window) {
            const auto found = attempt([&] { return recorded_import(text, {}, window); });
            return found.ok() ? found.value().text() + found.value().bad_lines : "refused";
        };
        const std::string whole = through(1 << 12);
        BOOST_TEST_INFO(printable(text));
        BOOST_TEST_REQUIRE(through(16 + random() % 16) == whole);
        accepted += whole == "refused" ? 0 : 1;
    }
    BOOST_TEST(accepted > 4'000);
}

BOOST_AUTO_TEST_SUITE_END()
