#include <csignal>
#include <fstream>

#include <boost/test/unit_test.hpp>

#include "tests/support/server.hpp"

using namespace troupe;

namespace {

struct shell_fixture {
    server node;
    temporary_directory files;

    command_result shell(const std::string& input, std::vector<std::string> arguments = {}) const {
        arguments.insert(arguments.begin(), {"shell", "--connect", node.address()});
        return run_troupe(std::move(arguments), input);
    }

    std::string file(const std::string& name, const std::string& contents) const {
        const std::string path = files.path() + '/' + name;
        std::ofstream(path) << contents;
        return path;
    }
};

bool says(const command_result& ran, std::string_view text) {
    return ran.output.find(text) != std::string::npos;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(command, shell_fixture)

BOOST_AUTO_TEST_CASE(a_pipe_goes_on_after_an_error_and_fails_at_the_end) {
    BOOST_TEST(shell("create 't', 'f'\nexit\nscan 'absent'\n").status == 0);

    const command_result ran = shell("# a comment\nscan 'absent'\nexists 't'\nexit\n");
    BOOST_TEST(ran.status == 1);
    BOOST_TEST(says(ran, "ERROR: Unknown table absent! Use list to see the tables. (line 2)\n"));
    BOOST_TEST(says(ran, "Table t does exist"));
}

BOOST_AUTO_TEST_CASE(every_kind_of_error_sets_the_status_unless_exit_gives_one) {
    for (const char* mistake :
         {"scna", "1 +* 2", "raise 'x'", "put 'open", "if true", "grant 'a'"}) {
        BOOST_TEST(shell(mistake).status == 1, mistake);
    }
    BOOST_TEST(shell("scna\nexit 0\n").status == 0);
    BOOST_TEST(shell("[1].each { exit 3 }\nscna\n").status == 3);
}

BOOST_AUTO_TEST_CASE(noninteractive_stops_at_the_first_error_that_is_not_rescued) {
    const command_result ran = shell("begin; count 'a'; rescue => e; puts 'rescued'; end\n"
                                     "%w[b c].each { |table| count table }\n"
                                     "puts 'went on'\n",
                                     {"-n"});
    BOOST_TEST(ran.status == 1);
    BOOST_TEST((says(ran, "rescued") && says(ran, "Unknown table b!")));
    BOOST_TEST((!says(ran, "Unknown table c!") && !says(ran, "went on")));
}

BOOST_AUTO_TEST_CASE(a_file_from_windows_runs_and_takes_its_answers_from_standard_input) {
    const std::string script =
        file("script", "\xEF\xBB\xBF"
                       "create 't', 'f', SPLITS_FILE => '" +
                           file("keys", "g\r\n\\x80\r\n") +
                           "'\r\nget_splits 't'\r\ndisable_all 't'\r\nis_disabled 't'");
    const command_result ran = shell("y\n", {script});
    BOOST_TEST(ran.status == 0, ran.output);
    BOOST_TEST((says(ran, R"(=> ["g", "\\x80"])") && says(ran, "=> true")), ran.output);
}

BOOST_AUTO_TEST_CASE(a_statement_may_have_thousands_of_lines) {
    std::string script = "[\n";
    for (int line = 0; line < 20'000; ++line) {
        script += "'key',\n";
    }
    BOOST_TEST(shell(script + "].size\n1 + 1\n").output == "=> 20000\n=> 2\n");
}

BOOST_AUTO_TEST_CASE(every_command_has_help_that_starts_with_its_name) {
    const command_result ran =
        shell("help\nTroupe::Commands::ALL.each_key { |name| help name }; nil\n");
    BOOST_TEST(ran.status == 0);
    BOOST_TEST((says(ran, "\nmerge_region 'REGION'") && says(ran, "\naverage 'TABLE'")));
}

BOOST_AUTO_TEST_CASE(the_list_of_commands_keeps_long_names_apart) {
    BOOST_TEST(says(shell("help\n"), " decommission_regionservers  "));
}

BOOST_AUTO_TEST_CASE(a_missing_script_or_server_gets_one_line) {
    for (const std::string& path : {files.path() + "/absent", files.path()}) {
        const command_result ran = shell("", {path});
        BOOST_TEST((ran.status == 1 && says(ran, "cannot read the script")), ran.output);
    }
    node.stop(SIGTERM);
    const command_result ran = shell("list\n");
    BOOST_TEST((ran.status == 1 && says(ran, node.address())), ran.output);
    BOOST_TEST(ran.output.find('\n') == ran.output.size() - 1);
}

BOOST_AUTO_TEST_SUITE_END()
