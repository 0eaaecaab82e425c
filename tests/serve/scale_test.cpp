// The sizes that the manual promises.
#include <algorithm>
#include <csignal>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "tests/support/server.hpp"

using namespace troupe;

namespace {

const table_name table = table_name::parse("t");

std::string numbered(int number) {
    return fmt::format("{:07}", number);
}

void check_wide_row(const server& node, std::size_t columns) {
    client connected({node.address()});
    BOOST_TEST(connected.table("t").get("wide").span().count() == columns);
    BOOST_TEST(connected.table("t").get("wide", "f:0765432").value() == "0765432");
    std::size_t cells = 0;
    scanner pieces = connected.scan(table, {.reversed = true, .allow_partial = true});
    while (const auto piece = pieces.next()) {
        cells += piece->cells.count();
    }
    BOOST_TEST(cells == columns);
}

} // namespace

BOOST_AUTO_TEST_CASE(a_row_holds_a_million_columns) {
    constexpr int columns = 1'000'000;
    constexpr int writes = 10;
    server node("memory = '256M'\n");
    client connected({node.address()});
    connected.create_table("t", {"f"});
    for (int first = 0; first < writes; ++first) {
        mutation part{.row = "wide"};
        for (int column = first; column < columns; column += writes) {
            const std::string name = numbered(column);
            part.cells.add({"f", name, name});
        }
        connected.execute(table, troupe::write{{std::move(part)}});
    }
    check_wide_row(node, columns);
    node.stop(SIGKILL);
    node.start();
    check_wide_row(node, columns);
    connected.table("t").remove("wide");
    BOOST_TEST(connected.table("t").count() == 0U);
}

BOOST_AUTO_TEST_CASE(a_table_has_five_thousand_regions) {
    constexpr int regions = 5'000;
    server node("memory = '256M'\n");
    client connected({node.address()});
    std::vector<std::string> split_keys;
    std::vector<operation> puts;
    for (int number = 0; number < regions; ++number) {
        split_keys.push_back(numbered(number));
        puts.emplace_back(make_put(numbered(number), {{"f:q", numbered(number)}}));
    }
    connected.create_table("t", {"f"}, {split_keys.begin() + 1, split_keys.end()});
    BOOST_TEST(std::ranges::all_of(connected.execute(table, puts), &result<outcome>::ok));

    node.stop(SIGKILL);
    node.start();
    BOOST_TEST(connected.administer(admin::read_status{}).nodes.at(0).regions.size() ==
               split_keys.size());
    BOOST_TEST(connected.table("t").count() == split_keys.size());
    std::vector<std::string> values;
    scanner rows = connected.table("t").scan();
    while (const auto row = rows.next()) {
        values.emplace_back(row->cells.begin()->value);
    }
    BOOST_TEST(values == split_keys);
    BOOST_TEST(node.stop(SIGTERM).status == 0);
}
