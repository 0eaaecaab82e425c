// Clients that take all they can, beside one that behaves.
#include <array>
#include <list>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "protocol/filter_language/parser.hpp"
#include "protocol/native/codec.hpp"
#include "tests/hbase/messages.hpp"
#include "tests/limits/watched_node.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/failure.hpp"

namespace troupe::testing {
namespace {

constexpr std::array<std::uint16_t, 6> client_ports{7710, 16000, 2181, 9090, 9091, 8080};

/// A sanitizer's own memory would count too.
void check_peak(const watched_node& watched, std::size_t mebibytes) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    mebibytes *= 16;
#endif
    BOOST_TEST(watched.peak() < mebibytes);
}

bool logs(const watched_node& watched, std::string_view text) {
    return eventually([&] { return watched.node.log().find(text) != std::string::npos; });
}

std::string repeated(std::string_view piece, std::size_t times) {
    std::string all;
    for (; times > 0; --times) {
        all += piece;
    }
    return all;
}

template <class Request>
std::string frame_of(const Request& request) {
    std::string frame;
    native::encode(frame, native::request_id{1}, request);
    return frame;
}

std::string next_frame(raw_socket& from) {
    const std::string head = from.receive(sizeof(native::frame_header));
    return head + from.receive(native::frame_header::read(head).value().frame_size() - head.size());
}

std::string http_request(std::string_view start, std::string_view body = {}) {
    return fmt::format("{} HTTP/1.1\r\nHost: localhost\r\nAccept: application/json\r\n"
                       "Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{}",
                       start, body.size(), body);
}

std::string hbase_greeting() {
    return std::string("HBas\0P", 6) + framed(message().bytes(2, "ClientService").text());
}

std::string answer_to(const watched_node& watched, std::uint16_t port, std::string_view request) {
    raw_socket socket(watched.node.port(port));
    socket.send(request);
    socket.finish_sending();
    return socket.receive_to_end();
}

} // namespace

BOOST_AUTO_TEST_CASE(a_client_is_served_beside_idlers_deaf_clients_and_monstrous_requests) {
    watched_node watched;
    std::list<raw_socket> held;
    for (std::size_t count = 0; count < 10'000; ++count) {
        held.emplace_back(watched.node.port(client_ports.at(count % client_ports.size())));
    }
    watched.check_service();
    check_peak(watched, 128);

    // Together they ask for 2 GiB.
    const operation large = get{"large"};
    const std::array batch{&large};
    for (int count = 0; count < 48; ++count) {
        held.emplace_back(watched.greeted())
            .send(repeated(frame_of(native::batch_view{watched.region, batch}), 8));
        held.emplace_back(watched.node.port(8080)).send(repeated(http_request("GET /t/large"), 3));
    }
    BOOST_TEST(logs(watched, "unread replies"));
    watched.check_service();

    const auto says = [&](std::uint16_t port, std::string_view request, std::string_view text) {
        const std::string answer = answer_to(watched, port, request);
        BOOST_TEST(answer.find(text) != std::string::npos, text << " in " << printable(answer));
    };
    const std::string thrift_call = "\x80\1" + big_endian(1, 2) + framed("get") + big_endian(1, 4);
    says(9091, thrift_call + repeated("\14" + big_endian(1, 2), 10'000), "nested");
    says(9091, thrift_call + '\13' + big_endian(1, 2) + big_endian(1 << 30, 4), "max_request_size");
    says(16000, hbase_greeting() + big_endian(1 << 30, 4) + call_of(1, "Get", {}), "limit");
    says(8080, http_request("PUT /t/scanner", repeated("[", 1'000'000)), "400");
    says(8080, http_request("GET /t/*?filter=" + repeated("(", 100'000)), "nested");
    says(8080, "PUT /t/r HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000000\r\n\r\n", "413");
    raw_socket oversized = watched.greeted();
    const native::frame_header header{.payload_size = std::uint64_t{1} << 40};
    oversized.send(std::string(reinterpret_cast<const char*>(&header), sizeof header) +
                   std::string(64 * mebibyte, '\0'));
    watched.check_service();
    check_peak(watched, 640);
}

BOOST_AUTO_TEST_CASE(unfinished_requests_hold_neither_memory_nor_the_budget) {
    watched_node watched;
    std::list<raw_socket> held;
    const std::string start = hbase_greeting() + big_endian(8 << 20, 4) + std::string(200'000, 'x');
    for (int count = 0; count < 2'000; ++count) {
        held.emplace_back(watched.node.port(16000)).send(start.substr(0, 140'000));
    }
    watched.connected.table("t").put("other", "f:q", std::string(watched_node::large_size, 'w'));
    watched.check_service();
    check_peak(watched, 640);
}

BOOST_AUTO_TEST_CASE(past_the_limit_of_connections_the_longest_idle_make_room) {
    watched_node watched("memory = '32M'");
    raw_socket first(watched.node.port(9090));
    std::list<raw_socket> held;
    for (int count = 0; count < 3'000; ++count) {
        held.emplace_back(watched.node.port(9090));
    }
    BOOST_TEST(first.receive(1).empty());
    BOOST_TEST(logs(watched, "2048 connections are open"));
    BOOST_TEST(answer_to(watched, 16010, http_request("GET /healthz")).starts_with("HTTP/1.1 200"));
    watched.check_service();
}

BOOST_AUTO_TEST_CASE(thousands_of_scanners_stay_open_and_past_the_limit_the_oldest_close) {
    watched_node watched;
    raw_socket socket = watched.greeted();
    socket.receive(native::preface_size);
    next_frame(socket);
    const auto ask = [&](const scan_request& request, std::size_t times) {
        socket.send(repeated(frame_of(request), times));
        std::string last;
        for (; times > 0; --times) {
            last = next_frame(socket);
        }
        return native::decode_reply(last);
    };
    const scan_request opening{watched.region, std::make_shared<scan>(), {}, 0, 1};
    const auto open = [&](std::size_t thousands) {
        for (; thousands > 0; --thousands) {
            ask(opening, 1'000);
        }
    };
    const scanner_id first = std::get<scan_page>(ask(opening, 1)).scanner;
    const scan_request renewal{watched.region, nullptr, first, 0, 1};

    open(3);
    BOOST_TEST(std::holds_alternative<scan_page>(ask(renewal, 1)));
    open(10);
    BOOST_TEST((std::get<error>(ask(renewal, 1)).code() == error_code::unknown_scanner));
    watched.check_service();
    check_peak(watched, 256);
}

BOOST_AUTO_TEST_CASE(a_pattern_that_is_slow_on_every_cell_fails_a_get_and_yields_in_a_scan) {
    watched_node watched;
    mutation wide{.row = "wide"};
    const std::string value = std::string(17, 'a') + '!';
    for (int column = 0; column < 100'000; ++column) {
        wide.cells.add({"f", fmt::format("{:06}", column), value});
    }
    const table_name table = table_name::parse("t");
    watched.connected.execute(table, write{{wide}});
    const query slow{.filter = parse_filter("ValueFilter(=, 'regexstring:^(a|aa?)+$')")};
    const get asked{"wide", std::make_shared<query>(slow)};
    BOOST_TEST(reports(failure_of([&] { watched.connected.execute(table, asked); }),
                       error_code::too_large, "regular expression"));

    // It would take minutes.
    raw_socket socket = watched.greeted();
    socket.send(frame_of(scan_request{
        watched.region, std::make_shared<scan>(scan{.start = "wide", .query = slow})}));
    watched.check_service();
}

} // namespace troupe::testing
