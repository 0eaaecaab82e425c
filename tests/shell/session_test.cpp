// Replays the transcripts in sessions/, each on a new server. In one, `> ` starts a command, `| `
// continues it, `#` starts a comment, and other lines are its output; `...` ends a line's known
// part.
#include <algorithm>
#include <csignal>
#include <fstream>
#include <sstream>

#include <boost/test/unit_test.hpp>

#include "tests/support/cluster.hpp"

using namespace troupe;

namespace {

using lines = std::vector<std::string>;

constexpr std::string_view separator = "-- next command --";

struct exchange {
    std::string command;
    lines output;
};

std::vector<exchange> read_transcript(const std::string& name) {
    std::ifstream file(TROUPE_SESSIONS "/" + name + ".txt");
    std::vector<exchange> exchanges;
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with("> ")) {
            exchanges.emplace_back();
        }
        if (line.starts_with("> ") || line.starts_with("| ")) {
            exchanges.back().command += line.substr(2) + '\n';
        } else if (!line.empty() && !line.starts_with('#')) {
            exchanges.back().output.push_back(line);
        }
    }
    return exchanges;
}

/// Without timings, empty lines and the line numbers of errors.
std::vector<lines> answers_in(const std::string& output) {
    std::vector<lines> answers(1);
    std::istringstream stream(output);
    for (std::string line; std::getline(stream, line);) {
        if (line == separator) {
            answers.emplace_back();
        } else if (!line.empty() && !line.starts_with("Took ")) {
            answers.back().push_back(line.substr(0, line.rfind(" (line ")));
        }
    }
    answers.pop_back();
    return answers;
}

bool line_agrees(std::string_view wanted, std::string_view got) {
    return wanted.ends_with("...") ? got.starts_with(wanted.substr(0, wanted.size() - 3))
                                   : got == wanted;
}

void replay(const std::string& name, const std::string& address) {
    const std::vector<exchange> exchanges = read_transcript(name);
    BOOST_REQUIRE(!exchanges.empty());
    std::string script;
    for (const exchange& each : exchanges) {
        script += each.command + "puts '" + std::string(separator) + "'\n";
    }

    const command_result ran =
        process({"/usr/bin/env", "TZ=UTC", troupe_program(), "shell", "--connect", address}, script)
            .wait();
    const std::vector<lines> answers = answers_in(ran.output);
    BOOST_REQUIRE_MESSAGE(answers.size() == exchanges.size(), ran.output);
    for (std::size_t index = 0; index < answers.size(); ++index) {
        std::string shown = exchanges[index].command;
        for (const std::string& line : answers[index]) {
            shown += "    " + line + '\n';
        }
        BOOST_TEST(std::ranges::equal(exchanges[index].output, answers[index], line_agrees), shown);
    }
}

void replay(const std::string& name) {
    replay(name, server().address());
}

} // namespace

BOOST_AUTO_TEST_SUITE(sessions)

BOOST_AUTO_TEST_CASE(cells_are_written_read_converted_and_escaped) {
    replay("data");
}

BOOST_AUTO_TEST_CASE(aggregates_span_regions_and_heed_filters) {
    replay("aggregates");
}

BOOST_AUTO_TEST_CASE(peers_are_added_narrowed_listed_and_removed) {
    replay("peers");
}

BOOST_AUTO_TEST_CASE(namespaces_tables_and_snapshots_are_managed) {
    replay("schemas");
}

BOOST_AUTO_TEST_CASE(regions_are_managed_by_name) {
    replay("regions");
}

BOOST_AUTO_TEST_CASE(a_clusters_servers_are_listed_given_regions_and_decommissioned) {
    cluster nodes(3);
    server& dead = nodes.add_node();
    nodes.await_settled();
    dead.stop(SIGKILL);
    replay("cluster", dead.address() + "," + nodes.node(1).address());
}

BOOST_AUTO_TEST_CASE(a_mistake_gets_one_line_that_names_the_fix) {
    replay("mistakes");
}

BOOST_AUTO_TEST_CASE(the_ruby_and_java_names_of_runbooks_work) {
    replay("ruby");
}

BOOST_AUTO_TEST_CASE(the_faults_of_hbases_shell_are_not_repeated) {
    replay("warts");
}

BOOST_AUTO_TEST_SUITE_END()
