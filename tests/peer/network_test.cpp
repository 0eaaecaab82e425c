// Peer networks on loopback.
#include <algorithm>
#include <atomic>

#include <boost/test/unit_test.hpp>

#include "actors/peer/peer_network.hpp"
#include "actors/runtime/listener.hpp"
#include "protocol/native/codec.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/failure.hpp"

using namespace troupe;
using namespace troupe::peer;

namespace {

/// One node's network, and what it has been told.
class member {
public:
    explicit member(std::uint64_t id, std::string cluster_id = "cluster")
        : id(node_id{id}), cluster_id_(std::move(cluster_id)) {
        entry.port_offset = listener(loops_, {}, {}).port() - peer_port;
        start();
    }

    void start() {
        network.reset();
        entry.started = successor(entry.started);
        network.emplace(
            loops_,
            peer_network_options{.address = "127.0.0.1",
                                 .port = static_cast<std::uint16_t>(peer_port + entry.port_offset),
                                 .cluster_id = cluster_id_,
                                 .self = id,
                                 .started = entry.started,
                                 .limits = {.max_request_size = 1 << 20},
                                 .receive = std::bind_front(&member::take, this),
                                 .link_broke = [this](node_id node) { breaks_.push_back(node); }});
    }

    void on_loop(const task& work) {
        run_and_wait(loops_.loop(0), work);
    }

    void learn(const member& other) {
        on_loop([&] { network->set_nodes({{other.id, other.entry}}); });
    }

    void send(node_id to, const message& sent) {
        on_loop([&] { network->send(to, 5, sent); });
    }

    std::vector<packet> packets() {
        std::vector<packet> copy;
        on_loop([&] { copy = packets_; });
        return copy;
    }

    std::vector<packet> await_packets(std::size_t count) {
        BOOST_TEST_REQUIRE(eventually([&] { return packets().size() >= count; }));
        return packets();
    }

    std::size_t pulses() const {
        return pulses_;
    }

    bool loses_link_with(node_id node) {
        return eventually([&] {
            bool found = false;
            on_loop([&] { found = std::erase(breaks_, node) > 0; });
            return found;
        });
    }

    node_id id;
    node_entry entry{.host = "127.0.0.1"};

private:
    void take(packet arrived) {
        if (std::holds_alternative<pulse>(arrived.message)) {
            ++pulses_;
        } else {
            packets_.push_back(std::move(arrived));
        }
    }

    std::atomic<std::size_t> pulses_ = 0;
    std::string cluster_id_;
    std::vector<packet> packets_;
    std::vector<node_id> breaks_;
    runtime loops_{2};

public:
    std::optional<peer_network> network;
};

struct two_members {
    two_members() {
        first.learn(second);
        second.learn(first);
    }

    member first{1};
    member second{2};
};

region_message bulk(std::size_t size) {
    return {.body = piece{.bytes = std::string(size, 'x')}};
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(network, two_members)

BOOST_AUTO_TEST_CASE(packets_of_a_lane_arrive_in_order_and_name_their_sender) {
    second.entry.host = "localhost";
    first.learn(second);
    for (std::uint64_t number = 0; number < 200; ++number) {
        first.send(second.id, heartbeat{.adopted = number});
    }
    for (std::uint64_t number = 0; const packet& each : second.await_packets(200)) {
        BOOST_TEST((each.from == first.id && each.started == first.entry.started &&
                    each.catalog_version == 5));
        BOOST_TEST(std::get<heartbeat>(each.message).adopted == number++);
    }
}

BOOST_AUTO_TEST_CASE(a_heartbeat_overtakes_bulk_data) {
    first.on_loop([&] {
        first.network->send(second.id, 5, bulk(32 << 20));
        first.network->send(second.id, 5, heartbeat{});
    });
    BOOST_TEST(std::holds_alternative<heartbeat>(second.await_packets(2).front().message));
}

BOOST_AUTO_TEST_CASE(a_node_whose_loop_is_held_up_sends_pulses) {
    first.learn(second);
    bool heard = false;
    first.on_loop([&] { heard = eventually([&] { return second.pulses() >= 2; }); });
    BOOST_TEST(heard);
}

BOOST_AUTO_TEST_CASE(a_backlog_past_its_bound_is_dropped_and_reported) {
    first.on_loop([&] {
        for (int count = 0; count < 5; ++count) {
            first.network->send(second.id, 5, bulk(20 << 20));
        }
    });
    BOOST_TEST(first.loses_link_with(second.id));
    BOOST_TEST(second.await_packets(1).size() == 1);
}

BOOST_AUTO_TEST_CASE(a_stop_is_reported_at_both_ends_and_the_next_incarnation_is_reached) {
    second.send(first.id, heartbeat{});
    first.await_packets(1);
    second.network.reset();
    BOOST_TEST(first.loses_link_with(second.id));
    first.send(second.id, heartbeat{});
    BOOST_TEST(first.loses_link_with(second.id));

    second.start();
    first.learn(second);
    first.send(second.id, heartbeat{.adopted = 7});
    BOOST_TEST(std::get<heartbeat>(second.await_packets(1).front().message).adopted == 7);
}

BOOST_AUTO_TEST_CASE(the_packet_after_a_reconnection_arrives) {
    first.send(second.id, heartbeat{});
    second.await_packets(1);
    first.on_loop([&] {
        first.network->reconnect(second.id);
        first.network->send(second.id, 5, heartbeat{});
    });
    second.await_packets(2);
    BOOST_TEST((first.loses_link_with(second.id) && second.loses_link_with(first.id)));
}

BOOST_AUTO_TEST_CASE(another_cluster_and_another_nodes_mail_are_not_heard) {
    member stranger(3, "other");
    stranger.learn(second);
    stranger.send(second.id, heartbeat{});
    BOOST_TEST(stranger.loses_link_with(second.id));

    const node_id predecessor{9};
    first.send(predecessor, heartbeat{});
    BOOST_TEST(first.loses_link_with(predecessor));
    first.on_loop([&] { first.network->set_nodes({{predecessor, second.entry}}); });
    first.send(predecessor, heartbeat{});
    BOOST_TEST(first.loses_link_with(predecessor));
    BOOST_TEST(second.packets().empty());
}

BOOST_AUTO_TEST_CASE(a_call_that_cannot_be_written_or_read_gets_an_error_of_its_own) {
    first.send(second.id, call{1, admin_request(admin::merge{
                                      std::vector<region_id>(native::max_request_elements + 1)})});
    first.send(second.id, call{2, admin_request(admin::create_table{
                                      {.name = {"default", "t"}, .families = {{.name = "a:b"}}}})});
    first.send(second.id, call{3, admin_request(admin::balance{})});
    const std::vector<packet> answers = first.await_packets(2);
    const auto failure = [&](std::size_t index) {
        const auto& told = std::get<answer>(answers[index].message);
        BOOST_TEST((told.id == index + 1 && answers[index].from == second.id));
        return std::get<error>(told.reply);
    };
    BOOST_TEST(reports(failure(0), error_code::too_large, "divide it"));
    BOOST_TEST(reports(failure(1), error_code::invalid_argument, "a:b"));
    BOOST_TEST(std::get<call>(second.await_packets(1).front().message).id == 3);
}

BOOST_AUTO_TEST_SUITE_END()
