#include <algorithm>
#include <future>
#include <mutex>
#include <optional>
#include <thread>

#include <boost/test/unit_test.hpp>
#include <sys/resource.h>

#include "actors/runtime/listener.hpp"
#include "tests/runtime/line_session.hpp"
#include "tests/runtime/raw_socket.hpp"

using namespace troupe;
using namespace std::chrono_literals;
using namespace testing;

namespace {

std::string flipped(std::string_view bytes) {
    std::string changed(bytes);
    std::ranges::for_each(changed, [](char& byte) { byte ^= 0x55; });
    return changed;
}

class flipping_stage final : public stage {
    void decode(std::string_view wire, std::string& plain, std::string& /*answer*/) override {
        plain += flipped(wire);
    }

    void encode(std::string_view plain, std::string& wire) override {
        wire += flipped(plain);
    }
};

} // namespace

BOOST_AUTO_TEST_SUITE(connections)

BOOST_AUTO_TEST_CASE(frames_of_any_size_come_back_whole_and_in_order) {
    runtime loops(1);
    const listener server(loops, {}, lines(echo));
    std::string sent;
    for (std::size_t size = 1; size < 8 << 20; size = size * 3 / 2 + 1) {
        sent += std::string(size, static_cast<char>('a' + (size % 26))) + "\nshort\n";
    }
    raw_socket peer(server.port());
    const std::jthread sender([&] {
        peer.send(sent);
        peer.finish_sending();
    });
    BOOST_TEST((peer.receive_to_end() == sent));
}

BOOST_AUTO_TEST_CASE(connections_are_spread_over_the_loops) {
    runtime loops(3);
    const listener server(loops, {}, lines([](const connection_ptr& link, std::string_view) {
                              link->output() += link->loop().is_current()
                                                    ? std::to_string(link->loop().index())
                                                    : "?";
                          }));
    std::string homes;
    for (int count = 0; count < 4; ++count) {
        raw_socket peer(server.port());
        peer.send("\n");
        homes += peer.receive(1);
    }
    BOOST_TEST(homes == "0120");
}

BOOST_AUTO_TEST_CASE(a_busy_port_is_one_clear_error) {
    runtime loops(1);
    const listener first(loops, {}, lines(echo));
    BOOST_CHECK_EXCEPTION(
        listener(loops, {.port = first.port()}, lines(echo)), error, [&](const error& failure) {
            return std::string_view(failure.what())
                .starts_with("cannot listen on 127.0.0.1:" + std::to_string(first.port()) +
                             ": the port is in use");
        });
}

BOOST_AUTO_TEST_CASE(a_stalled_frame_is_dropped_and_an_idle_connection_is_not) {
    runtime loops(1);
    const listener server(loops, {.connections = {.stall_timeout = 20ms}}, lines(echo));
    raw_socket idle(server.port());
    idle.send("first\n");
    BOOST_TEST(idle.receive(6) == "first\n");
    raw_socket stalled(server.port());
    stalled.send("half a fra");
    BOOST_TEST(stalled.receive_to_end().empty());
    idle.send("again\n");
    BOOST_TEST(idle.receive(6) == "again\n");
}

BOOST_AUTO_TEST_CASE(a_last_reply_survives_the_input_that_follows_its_request) {
    runtime loops(1);
    const listener server(loops, {}, lines([](const connection_ptr& link, std::string_view) {
                              link->output() += "refused";
                              throw error(error_code::invalid_argument, "bad frame");
                          }));
    raw_socket peer(server.port());
    BOOST_TEST(peer.send(std::string(8 << 20, '\n')));
    BOOST_TEST(peer.receive_to_end() == "refused");
}

BOOST_AUTO_TEST_CASE(a_reply_after_the_close_is_dropped) {
    runtime loops(1);
    connection_ptr kept;
    std::promise<std::string> reason;
    const listener server(loops, {},
                          lines([&](const connection_ptr& link, std::string_view) { kept = link; },
                                [&](std::string_view why) { reason.set_value(std::string(why)); }));
    raw_socket(server.port()).send("\n");
    BOOST_TEST(reason.get_future().get() == "closed by the peer");
    bool open = true;
    run_and_wait(loops.loop(0), [&] {
        kept->output() += "late";
        kept->send(std::string(1 << 20, 'x'));
        open = kept->is_open();
    });
    BOOST_TEST(!open);
}

BOOST_AUTO_TEST_CASE(a_peer_that_does_not_read_is_not_served_until_it_does) {
    runtime loops(1);
    std::atomic<int> served = 0;
    const listener server(loops, {}, lines([&](const connection_ptr& link, std::string_view) {
                              ++served;
                              link->send(std::string(1 << 20, 'x'));
                          }));
    raw_socket peer(server.port());
    peer.send(std::string(100, '\n'));
    peer.finish_sending();
    BOOST_TEST(peer.receive(1) == "x");
    run_and_wait(loops.loop(0), [] {});
    BOOST_TEST(served < 50);
    BOOST_TEST(peer.receive_to_end().size() == (100 << 20) - 1);
}

BOOST_AUTO_TEST_CASE(a_spent_budget_admits_one_request_at_a_time) {
    runtime loops(1);
    const auto budget = std::make_shared<request_budget>(250);
    int in_flight = 0;
    int most = 0;
    const listener server(loops, {.connections = {.budget = budget}},
                          lines([&](const connection_ptr& link, std::string_view) {
                              link->admit(100);
                              most = std::max(most, ++in_flight);
                              link->loop().after_io([&, link] {
                                  --in_flight;
                                  link->output() += 'x';
                                  link->release(100);
                              });
                          }));
    const auto most_in_flight = [&] {
        run_and_wait(loops.loop(0), [&] { most = 0; });
        raw_socket peer(server.port());
        peer.send(std::string(50, '\n'));
        peer.finish_sending();
        BOOST_TEST(peer.receive_to_end() == std::string(50, 'x'));
        run_and_wait(loops.loop(0), [] {});
        return most;
    };
    BOOST_TEST(most_in_flight() == 3);
    budget->admit(1000);
    BOOST_TEST(most_in_flight() == 1);
}

BOOST_AUTO_TEST_CASE(frames_larger_than_the_budget_take_turns_and_all_arrive) {
    runtime loops(2);
    const auto budget = std::make_shared<request_budget>(1 << 20);
    const listener server(loops, {.connections = {.budget = budget}},
                          lines([](const connection_ptr& link, std::string_view line) {
                              link->output() += std::to_string(line.size());
                          }));
    std::vector<std::future<std::string>> answers(3);
    for (auto& answer : answers) {
        answer = std::async(std::launch::async, [&] {
            raw_socket peer(server.port());
            peer.send(std::string(9'999'999, 'x') + '\n');
            peer.finish_sending();
            return peer.receive_to_end();
        });
    }
    for (auto& answer : answers) {
        BOOST_TEST(answer.get() == "10000000");
    }
    BOOST_TEST(!budget->spent());
}

BOOST_AUTO_TEST_CASE(a_stage_wraps_what_follows_the_frame_that_asked_for_it) {
    runtime loops(1);
    const listener server(loops, {}, lines([](const connection_ptr& link, std::string_view line) {
                              echo(link, line);
                              if (line == "wrap\n") {
                                  link->wrap(std::make_unique<flipping_stage>());
                              }
                          }));
    raw_socket peer(server.port());
    const std::string first = "plain\nwrap\n" + flipped("one\n");
    peer.send(first + flipped("tw"));
    BOOST_TEST(peer.receive(first.size()) == first);
    peer.send(flipped("o\n"));
    BOOST_TEST(peer.receive(4) == flipped("two\n"));
}

BOOST_AUTO_TEST_CASE(a_listener_that_had_no_descriptor_accepts_once_it_has_one) {
    runtime loops(1);
    const listener server(loops, {}, lines(echo));
    raw_socket peer;
    rlimit usual{};
    getrlimit(RLIMIT_NOFILE, &usual);
    const rlimit none{0, usual.rlim_max};
    setrlimit(RLIMIT_NOFILE, &none);
    peer.connect(server.port());
    peer.send("hello\n");
    run_and_wait(loops.loop(0), [] {});
    run_and_wait(loops.loop(0), [] {});
    setrlimit(RLIMIT_NOFILE, &usual);
    BOOST_TEST(peer.receive(6) == "hello\n");
}

BOOST_AUTO_TEST_CASE(an_outgoing_connection_talks_and_later_learns_of_a_refusal) {
    runtime loops(1);
    std::optional<listener> server(std::in_place, loops, listener_options{}, lines(echo));
    const endpoint peer = resolve_host("localhost", server->port()).front();
    const auto first_event = [&] {
        const auto event = std::make_shared<std::promise<std::string>>();
        const auto heard = std::make_shared<std::once_flag>();
        const auto note = [=](std::string_view what) {
            std::call_once(*heard, [&] { event->set_value(std::string(what)); });
        };
        run_and_wait(loops.loop(0), [&] {
            connect(loops.loop(0), peer, {}, [&](const connection_ptr& link) {
                link->output() += "ping\n";
                return lines([=](const connection_ptr&, std::string_view line) { note(line); },
                             note)(link);
            });
        });
        return event->get_future().get();
    };
    BOOST_TEST(first_event() == "ping\n");
    server.reset();
    BOOST_TEST(first_event() == "Connection refused");
}

BOOST_AUTO_TEST_CASE(addresses_are_read_or_refused_by_their_form) {
    const auto resolve = [](std::string_view address) {
        const auto [host, port] = parse_address(address, 7710);
        return resolve_host(host, port).front();
    };
    BOOST_TEST(resolve("127.0.0.1").text() == "127.0.0.1:7710");
    BOOST_TEST(resolve("[::1]:80").text() == "[::1]:80");
    BOOST_TEST(resolve("[::1]").is_loopback());
    BOOST_TEST(!resolve("0.0.0.0").is_loopback());
    for (const char* bad : {"", ":80", "host:", "host:0", "host:65536", "host:8x", "::1"}) {
        BOOST_CHECK_EXCEPTION(resolve(bad), error, [](const error& failure) {
            return failure.code() == error_code::invalid_argument;
        });
    }
}

BOOST_AUTO_TEST_SUITE_END()
