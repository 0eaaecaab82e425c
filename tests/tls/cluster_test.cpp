// A secured cluster, and its catalog in a real ZooKeeper.
#include <csignal>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "actors/hbase_client/rpc_link.hpp"
#include "actors/peer/tls_relay.hpp"
#include "actors/peer/zookeeper_session.hpp"
#include "actors/peer/zookeeper_store.hpp"
#include "actors/runtime/endpoint.hpp"
#include "actors/runtime/listener.hpp"
#include "actors/runtime/small_file.hpp"
#include "tests/support/cluster.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/failure.hpp"
#include "tests/tls/site.hpp"

using namespace troupe;
using namespace testing;

namespace {

/// Whether ZooKeeper, once it answers, refuses the work.
bool is_denied(const std::function<void()>& work) {
    std::optional<error> failure;
    return eventually([&] {
               failure = failure_of(work);
               return !failure || failure->remedy() == remedy::fix_request;
           }) &&
           reports(failure, error_code::access_denied, "zookeeper_secret");
}

void store_first_catalog(catalog_store& store) {
    const auto first = std::make_shared<catalog>(catalog{.cluster_id = "id"});
    first->version = 1;
    BOOST_TEST_REQUIRE(eventually([&] {
        if (!store.load()) {
            store.compare_and_set(nullptr, first);
        }
        return true;
    }));
}

void check_closed_to_strangers(const std::string& name) {
    const std::string hosts = shared_zookeeper().address();
    const std::string head = "/troupe/" + name;
    zookeeper_session owner(hosts, {.secret = "secret"});
    std::string part;
    BOOST_TEST_REQUIRE(
        eventually([&] { return part = head + '/' + owner.children(head).at(0), true; }));
    for (const char* secret : {"", "another"}) {
        zookeeper_session stranger(hosts, {.secret = secret});
        for (const std::string& path : {head, part}) {
            BOOST_TEST(is_denied([&] { stranger.get(path); }));
            BOOST_TEST(is_denied([&] { stranger.commit({{znode_action::set, path, "x"}}); }));
        }
        BOOST_TEST(is_denied([&] { stranger.children(head); }));
        BOOST_TEST(is_denied([&] { stranger.commit({{znode_action::remove, part}}); }));
        BOOST_TEST(is_denied([&] { stranger.commit({{znode_action::create, head + "/x"}}); }));
        BOOST_TEST(
            is_denied([&] { make_zookeeper_store(hosts, name, {.secret = secret})->load(); }));
    }
}

/// Passes what one connection receives to the other.
class pipe_end final : public session {
public:
    explicit pipe_end(connection_ptr other) : other_(std::move(other)) {}

    std::size_t receive(std::string_view input) override {
        other_->output() += input;
        return input.size();
    }

    void closed(std::string_view /*reason*/) override {
        other_->close();
    }

private:
    connection_ptr other_;
};

/// Stands for ZooKeeper's own TLS port, which needs more jars than the tests have.
listener tls_in_front_of_zookeeper(runtime& loops, const tls_files& own) {
    const auto [host, port] = parse_address(shared_zookeeper().address(), 0);
    const endpoint behind = resolve_host(host, port).front();
    return {loops,
            {.connections = {.tls = std::make_shared<tls_context>(tls_role::server, own)}},
            [behind](const connection_ptr& near) {
                connection_ptr far;
                connect(near->loop(), behind, {}, [&](connection_ptr link) {
                    far = std::move(link);
                    return std::make_shared<pipe_end>(near);
                });
                return std::make_shared<pipe_end>(far);
            }};
}

} // namespace

BOOST_AUTO_TEST_SUITE(clusters)

BOOST_AUTO_TEST_CASE(without_the_secret_nobody_reads_or_changes_the_catalog) {
    store_first_catalog(*make_zookeeper_store(shared_zookeeper().address(), "closed", {"secret"}));
    check_closed_to_strangers("closed");
}

BOOST_AUTO_TEST_CASE(a_catalog_that_was_open_is_closed_by_the_first_node_with_a_secret) {
    store_first_catalog(*make_zookeeper_store(shared_zookeeper().address(), "open"));
    const auto store = make_zookeeper_store(shared_zookeeper().address(), "open", {"secret"});
    BOOST_TEST(eventually([&] { return store->load() != nullptr; }));
    check_closed_to_strangers("open");
}

BOOST_AUTO_TEST_CASE(zookeeper_is_reached_by_tls_if_its_certificate_is_trusted) {
    const site ours;
    runtime loops(1);
    const listener front = tls_in_front_of_zookeeper(loops, ours.node());
    const auto store_trusting = [&](const site& authority) {
        return make_zookeeper_store(
            fmt::format("127.0.0.1:{}", front.port()), "relayed",
            {"secret", std::make_shared<tls_context>(tls_role::client, authority.nobody())});
    };
    store_first_catalog(*store_trusting(ours));
    check_closed_to_strangers("relayed");
    BOOST_TEST(reports(failure_of([&] { store_trusting(site())->load(); }), error_code::unavailable,
                       "ZooKeeper"));
}

BOOST_AUTO_TEST_CASE(each_address_of_zookeepers_host_is_tried) {
    const site ours;
    const site theirs;
    runtime loops(1);
    const listener untrusted = tls_in_front_of_zookeeper(loops, theirs.node());
    const listener trusted = tls_in_front_of_zookeeper(loops, ours.node());
    tls_relay relay(std::make_shared<tls_context>(tls_role::client, ours.nobody()),
                    [ports = std::pair(untrusted.port(), trusted.port())](const std::string& host,
                                                                          std::uint16_t /*port*/) {
                        return std::vector{resolve_host(host, ports.first).front(),
                                           resolve_host(host, ports.second).front()};
                    });
    const std::uint16_t near = relay.open({"127.0.0.1", trusted.port()});
    store_first_catalog(*make_zookeeper_store(fmt::format("127.0.0.1:{}", near), "second"));
}

BOOST_AUTO_TEST_CASE(three_nodes_replicate_and_fail_over_and_keep_users_off_their_own_port) {
    const site ours;
    const credentials login = credentials_of(ours.administrator());
    cluster nodes(3,
                  settings_for(ours.node()) +
                      fmt::format("zookeeper_secret = '{}'\n", ours.write("secret", "secret\n")),
                  shared_zookeeper(), login);
    client user({.address = nodes.node(0).address(), .login = login});
    const table_client table = user.create_table("t", {"f"});
    const node_id first =
        nodes.await_settled().catalog->tables.at(table.name())->regions.at(0).primary();
    const std::string large(3 << 20, 'x');
    table.put("before", "f:q", large);

    server& lost = nodes.node(first);
    const std::string refusal =
        process({"openssl", "s_client", "-brief", "-tls1_2", "-cert", login.certificate, "-key",
                 login.key, "-connect", fmt::format("127.0.0.1:{}", lost.port(7711))})
            .wait()
            .output;
    BOOST_TEST(has(refusal, "unsupported certificate"), refusal);
    BOOST_TEST(eventually([&] { return has(lost.log(), "on the port for nodes: TLS failed"); }));

    lost.stop(SIGKILL);
    BOOST_TEST((table.get("before", "f:q") == large), nodes.logs());
    table.put("after", "f:q", "value");
    lost.start();
    nodes.await_settled();
    BOOST_TEST(table.count() == 2);
}

BOOST_AUTO_TEST_CASE(switching_one_nodes_compactions_is_audited) {
    const site ours;
    cluster nodes(1,
                  settings_for(ours.node()) +
                      fmt::format("zookeeper_secret = '{}'\n", ours.write("secret", "secret\n")),
                  shared_zookeeper(), credentials_of(ours.administrator()));
    const hbase::link_settings settings{
        .tls = std::make_shared<tls_context>(tls_role::client, ours.administrator())};
    runtime loops(1);
    hbase::rpc_link link(loops.loop(0), fmt::format("127.0.0.1:{}", nodes.node(0).port(16'000)),
                         "AdminService", settings);
    run_and_wait(loops.loop(0), [&] {
        link.exchange<done>(
            {"CompactionSwitch", std::string("\x08\0", 2)},
            [](const hbase::response& /*answer*/) { return done{}; },
            [](const result<done>& /*outcome*/) {});
    });
    BOOST_TEST(eventually([&] {
        return has(read_small_file(nodes.node(0).data() + "/audit.log", "the audit log"),
                   "compaction off, on this node");
    }));
    run_and_wait(loops.loop(0), [&] { link.close(); });
    loops.stop();
}

BOOST_AUTO_TEST_SUITE_END()
