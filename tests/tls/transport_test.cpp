// TLS between a listener and a connection of our own, and what a stranger may do.
#include <algorithm>
#include <future>
#include <string>

#include <boost/test/unit_test.hpp>

#include "actors/login/account_desk.hpp"
#include "actors/runtime/listener.hpp"
#include "actors/security/audit_log.hpp"
#include "tests/runtime/line_session.hpp"
#include "tests/runtime/raw_socket.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"
#include "tests/tls/site.hpp"

using namespace troupe;
using namespace testing;
using namespace std::chrono_literals;

namespace {

constexpr std::chrono::days a_day{1};

std::shared_ptr<tls_context> as(tls_role role, const tls_files& files) {
    return std::make_shared<tls_context>(role, files);
}

void tell_who(const connection_ptr& link, std::string_view /*line*/) {
    link->output() += "hello " + link->transport().certificate_user + '\n';
}

struct fixture {
    listener serve(const connection_options& options, line_handler on_line = tell_who) {
        return {loops, {.connections = options}, lines(std::move(on_line))};
    }

    /// The lines that come back, as many as were sent; or else why the connection closed.
    std::string ask(const listener& server, const std::shared_ptr<tls_context>& tls,
                    const std::string& sent = "\n", const std::string& host = "127.0.0.1") {
        std::promise<std::string> outcome;
        std::string got;
        auto awaited = std::ranges::count(sent, '\n');
        const session_factory reader = lines(
            [&](const connection_ptr& link, std::string_view line) {
                got += line;
                if (--awaited == 0) {
                    link->close();
                }
            },
            [&](std::string_view reason) {
                outcome.set_value(awaited == 0 ? got : std::string(reason));
            });
        loops.loop(1).post([&] {
            connect(loops.loop(1), resolve_host("127.0.0.1", server.port()).front(),
                    {.tls = tls, .tls_host = host}, [&](const connection_ptr& link) {
                        link->send(sent);
                        return reader(link);
                    });
        });
        std::string answer = outcome.get_future().get();
        run_and_wait(loops.loop(1), [] {});
        return answer;
    }

    std::shared_ptr<login_desk> desk() {
        return std::make_shared<account_desk>(
            [] { return std::make_shared<catalog>(); }, loops.loop(0),
            std::make_shared<security::audit_log>(ours.path("audit")));
    }

    site ours;
    std::shared_ptr<tls_context> node = as(tls_role::server, ours.node());
    std::shared_ptr<tls_context> nobody = as(tls_role::client, ours.nobody());
    runtime loops{2};
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(transport, fixture)

BOOST_AUTO_TEST_CASE(frames_of_any_size_come_back_whole_and_in_order) {
    const listener server = serve({.tls = node}, echo);
    std::string sent;
    for (std::size_t size = 1; size < 6 << 20; size = (size * 3 / 2) + 1) {
        sent += std::string(size, static_cast<char>('a' + (size % 26))) + "\nshort\n";
    }
    BOOST_TEST((ask(server, nobody, sent) == sent));
}

BOOST_AUTO_TEST_CASE(a_users_certificate_names_the_user_and_a_nodes_names_none) {
    const listener server = serve({.tls = node});
    BOOST_TEST(ask(server, as(tls_role::client, ours.administrator())) == "hello admin\n");
    BOOST_TEST(ask(server, as(tls_role::client, ours.node())) == "hello \n");
    BOOST_TEST(ask(server, nobody) == "hello \n");
}

BOOST_AUTO_TEST_CASE(a_server_refuses_a_certificate_that_is_expired_or_foreign) {
    const listener server = serve({.tls = node});
    BOOST_TEST(has(ask(server, as(tls_role::client, ours.expired_user())), "certificate expired"));
    BOOST_TEST(has(ask(server, as(tls_role::client, ours.foreign_user())), "unknown ca"));
}

BOOST_AUTO_TEST_CASE(a_client_refuses_a_wrong_authority_a_wrong_name_and_an_expired_server) {
    const auto fate_of = [&](const secure::identity& shown, const std::string& host) {
        return ask(serve({.tls = as(tls_role::server, ours.holding("shown", shown))}), nobody, "\n",
                   host);
    };
    const secure::identity named = secure::issue_for_node(ours.authority(), {"db1.test"}, a_day);
    BOOST_TEST(fate_of(named, "db1.test") == "hello \n");
    BOOST_TEST(has(fate_of(named, "db2.test"), "hostname mismatch"));
    BOOST_TEST(has(fate_of(named, "127.0.0.1"), "IP address mismatch"));
    BOOST_TEST(
        has(fate_of(secure::issue_for_node(ours.authority(), {"db1.test"}, -a_day), "db1.test"),
            "has expired"));
    BOOST_TEST(
        has(fate_of(secure::issue_for_node(secure::make_authority(a_day), {"db1.test"}, a_day),
                    "db1.test"),
            "local issuer"));
    BOOST_TEST(has(fate_of(secure::issue_for_user(ours.authority(), "db1.test", a_day), "db1.test"),
                   "certificate is refused"));
}

BOOST_AUTO_TEST_CASE(between_nodes_both_sides_must_show_a_nodes_certificate) {
    const auto peer = as(tls_role::peer, ours.node());
    const listener server = serve({.tls = peer});
    BOOST_TEST(ask(server, peer) == "hello \n");
    BOOST_TEST(
        has(ask(server, as(tls_role::client, ours.administrator())), "unsupported certificate"));
    BOOST_TEST(has(ask(server, nobody), "certificate required"));
    BOOST_TEST(reports(failure_of([&] { as(tls_role::peer, ours.administrator()); }),
                       error_code::invalid_argument, "OU=troupe-node"));
}

BOOST_AUTO_TEST_CASE(plain_text_is_served_only_where_it_is_allowed) {
    const listener strict = serve({.tls = node}, echo);
    raw_socket refused(strict.port());
    refused.send("plain\n");
    BOOST_TEST(refused.receive_to_end() == connection_options().plain_text_refusal);

    const listener lenient = serve({.tls = node, .takes_plain_text = true}, echo);
    raw_socket served(lenient.port());
    served.send("plain\n");
    BOOST_TEST(served.receive(6) == "plain\n");
    BOOST_TEST(ask(lenient, nobody, "secret\n") == "secret\n");
}

BOOST_AUTO_TEST_CASE(files_that_change_are_taken_up_unless_they_do_not_fit) {
    const auto issue = [&](const char* host) {
        return secure::issue_for_node(ours.authority(), {host}, a_day);
    };
    const auto changing = as(tls_role::server, ours.holding("own", issue("old.test")));
    const listener server = serve({.tls = changing});
    BOOST_TEST(!changing->reload());

    const secure::identity next = issue("new.test");
    ours.write("own.pem", next.certificate);
    BOOST_TEST(reports(failure_of([&] { changing->reload(); }), error_code::invalid_argument,
                       "is not that of the certificate"));
    BOOST_TEST(ask(server, nobody, "\n", "old.test") == "hello \n");

    ours.write("own.key", next.key);
    BOOST_TEST(changing->reload());
    BOOST_TEST(ask(server, nobody, "\n", "new.test") == "hello \n");
}

BOOST_AUTO_TEST_CASE(a_stranger_may_send_only_kilobytes) {
    const listener server = serve({.tls = node, .logins = desk()},
                                  [](const connection_ptr& link, std::string_view line) {
                                      if (line == "log in\n") {
                                          link->trust();
                                      }
                                      echo(link, line);
                                  });
    const std::string large = std::string(2 * max_stranger_bytes, 'x') + '\n';
    BOOST_TEST(ask(server, nobody, large).size() < 100);
    BOOST_TEST((ask(server, nobody, "log in\n" + large) == "log in\n" + large));
}

BOOST_AUTO_TEST_CASE(a_stranger_is_dropped_when_its_time_is_up) {
    const listener encrypted = serve({.tls = node, .login_timeout = 50ms});
    BOOST_TEST(raw_socket(encrypted.port()).receive_to_end().empty());
    const listener plain = serve({.logins = desk(), .login_timeout = 50ms});
    BOOST_TEST(raw_socket(plain.port()).receive_to_end().empty());
}

BOOST_AUTO_TEST_CASE(damaged_handshakes_end_only_their_own_connections) {
    const listener server = serve({.tls = node});
    const std::string hello = std::string("\x16\x03\x01\x00\x2d\x01\x00\x00\x29\x03\x03", 11) +
                              std::string(32, 'r') + std::string("\x00\x00\x02\xc0\x2b\x01\x00", 7);
    mutator damage(1);
    for (int round = 0; round < 200; ++round) {
        raw_socket peer(server.port());
        peer.send(damage(hello));
        peer.finish_sending();
        BOOST_TEST(!has(peer.receive_to_end(), "hello"));
    }
    BOOST_TEST(ask(server, nobody) == "hello \n");
}

BOOST_AUTO_TEST_SUITE_END()
