#include <boost/test/unit_test.hpp>

#include "tests/hbase/served_node.hpp"

namespace troupe::testing {
namespace {

std::string int32(std::int32_t number) {
    return big_endian(static_cast<std::uint32_t>(number), 4);
}

struct reply {
    std::string id;
    std::string transaction;
    std::string status;
    std::string body;
};

struct connected_node : served_node {
    connected_node() : socket(gateway.zookeeper_port()) {
        socket.send(framed(int32(0) + big_endian(0, 8) + int32(10'000) + big_endian(42, 8) +
                           framed(std::string(16, 'p')) + '\0'));
        handshake = next_frame();
    }

    std::string next_frame() {
        return socket.receive(decode_counter(int32(0) + socket.receive(4)).value());
    }

    reply next_reply() {
        const std::string frame = next_frame();
        return {frame.substr(0, 4), frame.substr(4, 8), frame.substr(12, 4), frame.substr(16)};
    }

    reply ask(std::int32_t operation, const std::string& body, std::int32_t id = 1) {
        socket.send(framed(int32(id) + int32(operation) + body));
        return next_reply();
    }

    reply read(std::int32_t operation, std::string_view path) {
        return ask(operation, framed(path) + '\1');
    }

    message stored_at(std::string_view path) {
        constexpr std::size_t stat_size = 68;
        const std::string body = read(4, path).body;
        return message(body.substr(0, body.size() - stat_size).substr(body.find("PBUF") + 4));
    }

    raw_socket socket;
    std::string handshake;
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(zookeeper_face, connected_node)

BOOST_AUTO_TEST_CASE(a_session_is_resumed_pinged_and_closed) {
    BOOST_TEST(handshake.substr(4, 12) == int32(10'000) + big_endian(42, 8));
    BOOST_TEST(ask(11, "", -2).id == int32(-2));
    BOOST_TEST(ask(-11, "").status == int32(0));
    BOOST_TEST(socket.receive_to_end().empty());
}

BOOST_AUTO_TEST_CASE(the_znodes_name_this_node_under_any_usual_parent) {
    BOOST_TEST(stored_at("/hbase/master")[1][1].text() == "127.0.0.1");
    BOOST_TEST(stored_at("/hbase-unsecure/meta-region-server").number(3) == 3);
    BOOST_TEST(!stored_at("/hbase/hbaseid")[1].text().empty());
    BOOST_TEST(read(8, "/hbase").body.find(framed("meta-region-server")) != std::string::npos);
    BOOST_TEST(read(3, "/hbase/none").status == int32(-101));
    BOOST_TEST(read(3, "/kafka").status == int32(-101));
}

BOOST_AUTO_TEST_CASE(a_tables_state_is_where_old_clients_read_it) {
    BOOST_TEST(stored_at("/hbase/table/t").number(1) == 0);
    master.call("DisableTable", message().nested(1, table_named("t")));
    BOOST_TEST(stored_at("/hbase/table/t").number(1) == 1);
}

BOOST_AUTO_TEST_CASE(nothing_can_be_written) {
    BOOST_TEST(ask(2, framed("/hbase/master") + int32(-1)).status == int32(-119));
    BOOST_TEST(read(3, "/hbase/master").status == int32(0));
}

BOOST_AUTO_TEST_CASE(watches_fire_for_a_client_that_saw_another_incarnation) {
    const std::string watches = int32(1) + framed("/hbase/master") + int32(0) + int32(0);
    const std::string current = ask(11, "", -2).transaction;
    BOOST_TEST(ask(101, current + watches, -8).id == int32(-8));
    BOOST_TEST(ask(101, big_endian(1, 8) + watches, -8).body ==
               int32(3) + int32(3) + framed("/hbase/master"));
    BOOST_TEST(next_reply().id == int32(-8));
}

BOOST_AUTO_TEST_CASE(a_watch_on_children_fires_once_when_they_change) {
    read(8, "/hbase/table");
    BOOST_TEST(ask(11, "", -2).id == int32(-2));
    create_table("u");
    BOOST_TEST(ask(11, "", -2).body == int32(4) + int32(3) + framed("/hbase/table"));
    BOOST_TEST(next_reply().id == int32(-2));
    create_table("v");
    BOOST_TEST(ask(11, "", -2).id == int32(-2));
}

BOOST_AUTO_TEST_CASE(a_bad_frame_costs_only_its_connection) {
    for (const std::string& bad : {int32(-1), int32(2 << 20), framed("xy")}) {
        raw_socket other(gateway.zookeeper_port());
        other.send(bad);
        BOOST_TEST(other.receive_to_end().empty());
    }
    raw_socket probe(gateway.zookeeper_port());
    probe.send("ruok");
    BOOST_TEST(probe.receive_to_end() == "imok");
    BOOST_TEST(read(3, "/hbase").status == int32(0));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::testing
