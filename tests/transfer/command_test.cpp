#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

#include <boost/test/unit_test.hpp>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/temporary_directory.hpp"
#include "tests/transfer/map_server.hpp"

using namespace troupe;
using namespace troupe::transfer;

namespace {

std::string contents_of(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

struct commands {
    /// What the command prints on both streams, then its exit status or its error.
    std::string transcript(const std::function<int()>& command) const {
        const std::string path = directory.path() + "/printed";
        std::fflush(stdout);
        const std::array saved{dup(STDOUT_FILENO), dup(STDERR_FILENO)};
        const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
        dup2(file, STDOUT_FILENO);
        dup2(file, STDERR_FILENO);
        const result<int> status = attempt(command);
        std::fflush(stdout);
        dup2(saved[0], STDOUT_FILENO);
        dup2(saved[1], STDERR_FILENO);
        for (const int descriptor : {file, saved[0], saved[1]}) {
            close(descriptor);
        }
        return contents_of(path) +
               (status.ok() ? "exit " + std::to_string(status.value()) : status.error().what());
    }

    std::string load(const std::string& text, import_options options = {}) const {
        options.table = "t";
        options.file = directory.path() + "/in";
        options.connection.address = server.address();
        std::ofstream(options.file) << text;
        return transcript([&] { return run_import(options); });
    }

    std::string dump(export_options options = {}) const {
        options.table = "t";
        options.file = "-";
        options.connection.address = server.address();
        return transcript([&] { return run_export(options); });
    }

    temporary_directory directory;
    map_server server;
};

std::string numbered_lines(int count) {
    std::string text;
    for (int line = 1; line <= count; ++line) {
        text += std::to_string(100'000 + line) + ",v\n";
    }
    return text;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(whole_commands, commands)

BOOST_AUTO_TEST_CASE(a_first_import_creates_the_table_and_says_what_it_assumed) {
    BOOST_TEST(load("id,name,zip\n1,Inés,00725\n2,Bob,83702\n") ==
               "Line 1 is the header, and its column 'id' the row key.\n"
               "Columns: KEY,f:name,f:zip\n"
               "Created table 't' with family 'f'.\n"
               "Loaded 2 rows (4 cells) into 't'.\nexit 0");
    BOOST_TEST(dump() == "KEY,f:name,f:zip\n1,Inés,00725\n2,Bob,83702\n"
                         "Exported 2 rows (4 cells) from 't'.\nexit 0");
    BOOST_TEST(dump({{.columns = "zip,KEY"}, "\\x32"}).starts_with("83702,2\nExported 1 row"));
    BOOST_TEST(dump({{.format = "jsonl"}, "", "", "", "", 1})
                   .starts_with(R"({"KEY":"1","f:name":"Inés","f:zip":"00725"})"
                                "\nExported 1 row"));
}

BOOST_AUTO_TEST_CASE(an_export_refuses_a_name_that_promises_another_kind_of_file) {
    load("id,v\n1,a\n");
    for (const std::string name : {"/out.csv.gz", "/out.XLSX"}) {
        export_options options;
        options.table = "t";
        options.file = directory.path() + name;
        options.connection.address = server.address();
        const auto run = [&] { return run_export(options); };
        BOOST_TEST(transcript(run).starts_with("an export cannot write a ."));
        BOOST_TEST(access(options.file.c_str(), F_OK) != 0);
        options.format = "csv";
        BOOST_TEST(transcript(run).ends_with("exit 0"));
    }
}

BOOST_AUTO_TEST_CASE(bad_lines_and_repeated_keys_are_accounted_for) {
    BOOST_TEST(load("KEY,f:a\n1,old\n2\n1,new\n") ==
               "line 3: expected 2 fields, found 1\n"
               "Created table 't' with family 'f'.\n"
               "Loaded 2 rows (2 cells) into 't'. Rejected 1 line.\n"
               "1 row repeated an earlier row key and wrote over its cells, first on line 4; "
               "--key chooses another column.\nexit 2");
    BOOST_TEST(server.rows("t").at("1").begin()->second == "new");
}

BOOST_AUTO_TEST_CASE(a_file_that_is_refused_leaves_no_table_and_an_existing_one_is_not_altered) {
    BOOST_TEST(load("id,a,a\n1,2,3\n").starts_with("the header names the column f:a twice"));
    BOOST_TEST(dump() == "table 't' does not exist");
    load("KEY,f:a,g:a\n1,2,3\n");
    BOOST_TEST(load("KEY,h:a\n1,2\n") == "table 't' has no family 'h'; it has 'f', 'g'");
    BOOST_TEST(load("id,a\n1,2\n").find("--family") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_family_that_first_appears_late_is_added_to_a_new_table) {
    std::string text;
    for (int line = 0; line < 1'500; ++line) {
        text += R"({"KEY":)" + std::to_string(line) + ",\"f:a\":1}\n";
    }
    BOOST_TEST(load(text + R"({"KEY":"z","g:b":2})") ==
               "Created table 't' with family 'f'.\nAdded family 'g'.\n"
               "Loaded 1,501 rows (1,501 cells) into 't'.\nexit 0");
}

BOOST_AUTO_TEST_CASE(an_import_that_stops_says_exactly_what_was_loaded) {
    server.fail_from("102501", error_code::table_read_only);
    BOOST_TEST(load(numbered_lines(20'000), {{.columns = "KEY,f:a"}}) ==
               "Created table 't' with family 'f'.\n"
               "lines 2501-10000: not loaded\n"
               "Loaded 2,500 rows (2,500 cells) into 't'.\n"
               "troupe: stopped after line 2500, up to which everything is loaded: it was made to "
               "fail\nexit 1");
    BOOST_TEST(server.rows("t").size() == 2'500);
}

BOOST_AUTO_TEST_CASE(a_line_that_was_not_loaded_wrote_over_nothing) {
    server.fail_from("2", error_code::table_read_only);
    BOOST_TEST(load("KEY,f:a\n1,a\n2,b\n2,c\n")
                   .ends_with("lines 3-4: not loaded\nLoaded 1 row (1 cell) into 't'.\n"
                              "troupe: stopped after line 2, up to which everything is loaded: it "
                              "was made to fail\nexit 1"));
}

BOOST_AUTO_TEST_CASE(an_interruption_while_a_pipe_is_sampled_is_reported) {
    import_options options;
    options.table = "t";
    options.file = directory.path() + "/pipe";
    options.connection.address = server.address();
    BOOST_TEST_REQUIRE(mkfifo(options.file.c_str(), 0600) == 0);
    const std::jthread feeder([&, importer = pthread_self()] {
        std::ofstream pipe(options.file);
        pipe << numbered_lines(300) << std::flush;
        pthread_kill(importer, SIGINT);
    });
    BOOST_TEST(transcript([&] { return run_import(options); }) ==
               "interrupted, and loaded nothing");
}

BOOST_AUTO_TEST_CASE(a_row_that_the_server_refuses_is_a_bad_line) {
    server.fail_from("100003", error_code::too_large);
    BOOST_TEST(load(numbered_lines(3), {{.columns = "KEY,f:a"}})
                   .ends_with("line 3: it was made to fail\n"
                              "Loaded 2 rows (2 cells) into 't'. Rejected 1 line.\nexit 2"));
}

BOOST_AUTO_TEST_SUITE_END()
