#include "tests/feed/fed_table.hpp"

#include <algorithm>
#include <csignal>
#include <sstream>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "protocol/model/feed_peer.hpp"
#include "tests/support/crew.hpp"
#include "tests/support/eventually.hpp"

namespace troupe {

table_client create_fed(client& grid, attribute_map attributes) {
    grid.administer(admin::create_table{
        {fed, {{"f", {{"REPLICATION_SCOPE", "1"}}}, {"g"}}, std::move(attributes)}});
    return grid.table(fed.text());
}

void add_peer(client& grid, const std::string& name, const std::string& address) {
    grid.administer(admin::change_peer{name, admin::peer_action::add,
                                       std::make_shared<feed_peer>(feed_peer{address})});
}

std::string shell(const server& node, const std::string& commands) {
    std::istringstream lines(run_troupe({"shell", "--connect", node.address()}, commands).output);
    std::string printed;
    for (std::string line; std::getline(lines, line);) {
        printed += line.empty() || line.starts_with("Took ") ? "" : line + '\n';
    }
    return printed;
}

std::string page_of(const server& node, const std::string& path) {
    const std::string url = fmt::format("http://{}:{}{}", node.host(), node.port(16010), path);
    return process({"/usr/bin/curl", "--silent", "--noproxy", "*", url}).wait().output;
}

namespace {

/// A change that a fault undoes is asked for again.
void reshape(client& grid, std::size_t round) {
    const auto regions = [&] { return grid.administer(admin::locate_table{fed})->regions; };
    const std::string key(1, static_cast<char>('b' + (2 * round)));
    BOOST_TEST(eventually([&] {
        const std::vector<region_descriptor> now = regions();
        if (std::ranges::count(now, key, [](const auto& each) { return each.range.start; }) > 0) {
            return true;
        }
        grid.administer(admin::split{{fed}, key});
        return false;
    }));
    BOOST_TEST(eventually([&] {
        grid.administer(admin::move_region{regions().back().id});
        return true;
    }));
    BOOST_TEST(eventually([&] {
        if (const std::vector<region_descriptor> now = regions(); now.size() > 2) {
            grid.administer(admin::merge{{now[0].id, now[1].id}});
        }
        return true;
    }));
}

} // namespace

number_lists count_through_faults(cluster& nodes, client& grid) {
    number_lists written;
    crew writers;
    for (const char* row : {"a", "c", "e", "g"}) {
        writers.add(row, std::chrono::milliseconds(5), [&grid, row, &numbers = written[row]] {
            numbers.push_back(grid.table(fed.text()).increment(row, "f:count"));
        });
    }
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        BOOST_TEST(writers.await_steps(20) == "");
        reshape(grid, index);
        BOOST_TEST(writers.await_steps(20) == "");
        nodes.node(index).stop(SIGKILL);
        BOOST_TEST(writers.await_steps(20) == "");
        nodes.node(index).start();
        nodes.await_settled();
    }
    writers.stop();
    BOOST_TEST(writers.take_failures() == std::vector<std::string>(),
               boost::test_tools::per_element());
    return written;
}

void note_unless_repeated(std::vector<std::int64_t>& seen, std::int64_t number) {
    if (seen.empty() || number > seen.back()) {
        seen.push_back(number);
    }
}

} // namespace troupe
