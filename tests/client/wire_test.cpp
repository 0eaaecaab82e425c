// The gateway and the client, each facing a peer that misbehaves.
#include <boost/test/unit_test.hpp>

#include "actors/runtime/listener.hpp"
#include "protocol/native/codec.hpp"
#include "tests/client/test_node.hpp"
#include "tests/runtime/raw_socket.hpp"
#include "tests/support/failure.hpp"

namespace troupe::testing {

using namespace std::chrono_literals;

namespace {

std::string preface() {
    std::string bytes;
    native::append_preface(bytes);
    return bytes;
}

std::string header(std::uint32_t message_size, std::uint64_t payload_size) {
    std::string bytes;
    append_fixed(bytes, native::frame_header{native::request_id{5}, message_size, payload_size});
    return bytes;
}

native::reply next_reply(raw_socket& peer) {
    const std::string head = peer.receive(sizeof(native::frame_header));
    const std::size_t rest = native::frame_header::read(head).value().frame_size() - head.size();
    return native::decode_reply(head + peer.receive(rest));
}

raw_socket greeted(const test_node& server) {
    raw_socket peer(server.port());
    peer.send(preface());
    BOOST_TEST_REQUIRE(peer.receive(native::preface_size) == preface());
    BOOST_TEST_REQUIRE(std::holds_alternative<native::welcome>(next_reply(peer)));
    return peer;
}

bool is_served(raw_socket& peer) {
    std::string frame;
    native::encode(frame, native::request_id{6}, admin_request(admin::read_status{}));
    for (const char byte : frame) {
        peer.send({&byte, 1});
    }
    return std::holds_alternative<admin_reply>(next_reply(peer));
}

class deaf_session final : public session {
    std::size_t receive(std::string_view input) override {
        return input.size();
    }
};

std::optional<error> failure_to_connect_to_one_that_says(const std::string& greeting) {
    runtime loops(1);
    const listener stranger(loops, {}, [&](const connection_ptr& link) {
        link->output() += greeting;
        return std::make_shared<deaf_session>();
    });
    return failure_of([&] {
        client({.address = "127.0.0.1:" + std::to_string(stranger.port()),
                .timeout = greeting.empty() ? 20ms : 60s});
    });
}

} // namespace

BOOST_AUTO_TEST_SUITE(wire)

BOOST_AUTO_TEST_CASE(a_malformed_or_oversized_frame_gets_an_error_and_the_connection_goes_on) {
    const test_node server({.memory = 256 << 20, .limits = {.max_request_size = 1 << 20}});
    raw_socket peer = greeted(server);
    peer.send(header(16, 0) + std::string(16, '\xff'));
    BOOST_TEST(
        reports(std::get<error>(next_reply(peer)), error_code::invalid_argument, "malformed"));
    peer.send(header(0, 0));
    BOOST_TEST(
        reports(std::get<error>(next_reply(peer)), error_code::invalid_argument, "malformed"));
    peer.send(header(8, 2 << 20));
    BOOST_TEST(reports(std::get<error>(next_reply(peer)), error_code::too_large, "1048576"));
    peer.send(std::string(8 + (2 << 20), 'x'));
    BOOST_TEST(is_served(peer));
}

BOOST_AUTO_TEST_CASE(a_stranger_or_a_stalled_frame_costs_only_its_own_connection) {
    const test_node server;
    raw_socket stalled = greeted(server);
    stalled.send(header(1 << 20, 200 << 20) + "abc");
    raw_socket browser(server.port());
    browser.send("GET / HTTP/1.1\r\n\r\n");
    BOOST_TEST(browser.receive_to_end().empty());
    raw_socket absurd = greeted(server);
    absurd.send(header(8, unlimited));
    BOOST_TEST(absurd.receive_to_end().empty());
    raw_socket newer(server.port());
    newer.send("TROUPE\x7f\x7f");
    BOOST_TEST(newer.receive_to_end() == preface());
    raw_socket honest = greeted(server);
    BOOST_TEST(is_served(honest));
}

BOOST_AUTO_TEST_CASE(a_client_says_why_what_answered_is_not_its_node) {
    BOOST_TEST(reports(failure_to_connect_to_one_that_says("SSH-2.0\r\n"), error_code::unavailable,
                       "does not speak Troupe's native protocol"));
    BOOST_TEST(reports(failure_to_connect_to_one_that_says(std::string("TROUPE\x09\0", 8)),
                       error_code::unavailable, "version 9"));
    BOOST_TEST(reports(failure_to_connect_to_one_that_says(""), error_code::unavailable,
                       "does not answer"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::testing
