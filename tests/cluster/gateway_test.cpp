// The gateways that forward. REST stands for Thrift too, since they share an engine.
#include <csignal>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "tests/runtime/raw_socket.hpp"
#include "tests/support/cluster.hpp"
#include "tests/support/eventually.hpp"

using namespace troupe;

namespace {

std::string ask(const server& node, std::string_view request, std::string_view accepted,
                std::string_view body = {}) {
    testing::raw_socket socket(node.port(8080));
    socket.send(
        fmt::format("{} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAccept: {}\r\n"
                    "Content-Type: application/octet-stream\r\nContent-Length: {}\r\n\r\n{}",
                    request, accepted, body.size(), body));
    return socket.receive_to_end();
}

bool has(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

} // namespace

BOOST_AUTO_TEST_CASE(rest_serves_rows_that_its_node_lacks_and_goes_on_after_a_failover) {
    constexpr std::string_view bytes = "application/octet-stream";
    cluster nodes(4);
    client grid({.address = nodes.node(0).address()});
    grid.administer(admin::set_switch{cluster_switch::balancer, false});
    const table_name name = grid.create_table("t", {"f"}).name();
    const region_descriptor region = nodes.await_settled().catalog->table(name)->regions.front();
    std::size_t index = 0;
    while (region.replica_on(nodes.id_of(nodes.node(index))) != nullptr) {
        ++index;
    }
    const server& outsider = nodes.node(index);
    server& primary = nodes.node(region.primary());

    BOOST_TEST(ask(outsider, "PUT /t/a/f:q", bytes, "first").starts_with("HTTP/1.1 200"));
    BOOST_TEST(ask(outsider, "GET /t/a/f:q", bytes).ends_with("first"));
    primary.stop(SIGKILL);
    BOOST_TEST(ask(outsider, "PUT /t/b/f:q", bytes, "second").starts_with("HTTP/1.1 200"));
    const std::string scanned = ask(outsider, "GET /t/*", "application/json");
    BOOST_TEST((has(scanned, "Zmlyc3Q=") && has(scanned, "c2Vjb25k")), scanned);

    const std::string gone = fmt::format("127.0.0.1:{}", primary.port(16'000));
    BOOST_TEST(!has(ask(outsider, "GET /t/regions", "text/plain"), gone));
    BOOST_TEST(eventually([&] {
        return has(ask(outsider, "GET /status/cluster", "text/plain"), "3 live servers, 1 dead");
    }));
}
