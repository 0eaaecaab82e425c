// Tickets and delegation tokens on HBase's RPC, against a real node and a real KDC.
#include <csignal>
#include <fstream>

#include <absl/strings/escaping.h>
#include <boost/test/unit_test.hpp>

#include "protocol/hbase/tokens.hpp"
#include "protocol/model/bytes.hpp"
#include "tests/hbase/messages.hpp"
#include "tests/kerberos/cyrus_client.hpp"
#include "tests/kerberos/realm.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

using namespace troupe;
using namespace troupe::testing;
using sasl::protection;

namespace {

constexpr std::uint16_t rpc_port = 16'000;
constexpr std::array levels{protection::authentication, protection::integrity, protection::privacy};
const std::string any_level = "kerberos_protection = 'authentication'\n";

std::string header_of(std::string_view user, std::string_view service = "ClientService") {
    message header = message().bytes(2, service);
    return framed((user.empty() ? header : header.nested(1, message().bytes(1, user))).text());
}

std::string endpoint_call(std::string_view method, std::string_view request = {}) {
    const message called = message()
                               .bytes(1, "")
                               .bytes(2, "hbase.pb.AuthenticationService")
                               .bytes(3, method)
                               .bytes(4, request);
    return framed(call_of(1, "ExecService",
                          message().nested(1, region_named("hbase:meta,,1")).nested(2, called)));
}

/// Throws `error` (access_denied) with the class and the words of an exception.
template <class Source>
message read_answer(Source& from) {
    const auto size = decode_counter(std::string(4, '\0') + from.receive(4));
    if (!size) {
        throw error(error_code::connection_lost, "closed");
    }
    const std::string frame = from.receive(*size);
    checked_reader in(frame);
    if (const message header(in.sized()); !header.all(2).empty()) {
        throw error(error_code::access_denied, header[2][1].text() + ": " + header[2][2].text());
    }
    return message(in.sized());
}

struct rpc_user {
    explicit rpc_user(const kerberos_node& node, const cyrus_login& login = {},
                      std::string_view acts_as = {})
        : link(node.process.port(rpc_port), sasl_wire::hbase, login) {
        link.send(header_of(acts_as));
    }

    message call(std::string_view method, std::string_view request = {}) {
        link.send(endpoint_call(method, request));
        return read_answer(link)[2][2];
    }

    std::string who() {
        const message answer = call("WhoAmI", message().bytes(9, std::string(100'000, 'x')).text());
        return answer[1].text() + " " + answer[2].text();
    }

    /// Cyrus cannot set up triple DES, so a token's privacy is left to Java's clients.
    cyrus_login token(protection level = protection::integrity) {
        const message issued = call("GetAuthenticationToken")[1];
        return {"DIGEST-MD5", level, absl::Base64Escape(issued[1].text()),
                absl::Base64Escape(issued[2].text())};
    }

    cyrus_client link;
};

std::string who_is(const kerberos_node& node, const cyrus_login& login = {},
                   std::string_view acts_as = {}) {
    const auto answer = attempt([&] { return rpc_user(node, login, acts_as).who(); });
    return answer.ok() ? answer.value() : answer.error().what();
}

} // namespace

BOOST_AUTO_TEST_SUITE(kerberos_on_hbase_rpc)

BOOST_AUTO_TEST_CASE(a_ticket_and_its_token_log_in_at_each_level) {
    const kerberos_node node(any_level);
    kinit("bob");
    for (const protection level : levels) {
        BOOST_TEST(who_is(node, {.level = level}, "bob/worker@TROUPE.TEST") == "bob KERBEROS");
    }
    for (const protection level : {protection::authentication, protection::integrity}) {
        BOOST_TEST(who_is(node, rpc_user(node).token(level)) == "bob TOKEN");
    }
    BOOST_TEST(node.has_audited({"get_delegation_token", "bob"}));
}

BOOST_AUTO_TEST_CASE(a_procedures_result_is_for_its_owner_and_for_administrators) {
    const kerberos_node node;
    const auto ask = [&](const std::string& user, std::string_view method, const message& body) {
        kinit(user);
        cyrus_client link(node.process.port(rpc_port), sasl_wire::hbase, {});
        link.send(header_of({}, "MasterService"));
        link.send(framed(call_of(1, method, body)));
        return read_answer(link);
    };
    const auto drop_namespace = [&](const std::string& user, const char* name) {
        return ask(user, "DeleteNamespace", message().bytes(1, name));
    };
    const std::uint64_t first =
        ask("admin", "CreateNamespace", message().nested(1, message().bytes(1, "space"))).number(1);
    BOOST_TEST(failure_of([&] { drop_namespace("alice", "space"); }).has_value());

    const auto result_for = [&](const std::string& user, std::uint64_t procedure) {
        return ask(user, "getProcedureResult", message().number(1, procedure));
    };
    for (const char* user : {"alice", "admin"}) {
        BOOST_TEST(has(result_for(user, first + 1)[5].text(), "AccessDeniedException"));
    }
    for (const std::uint64_t procedure : {first, first + 1}) {
        BOOST_TEST(reports(failure_of([&] { result_for("bob", procedure); }),
                           error_code::access_denied, "AccessDeniedException"));
    }
    BOOST_TEST(node.has_audited({"getProcedureResult", "bob"}));
}

BOOST_AUTO_TEST_CASE(by_default_nothing_less_than_privacy_is_taken) {
    const kerberos_node node;
    kinit("alice");
    BOOST_TEST(who_is(node) == "alice KERBEROS");
    for (const protection level : {protection::authentication, protection::integrity}) {
        BOOST_TEST(!who_is(node, {.level = level}).starts_with("alice"));
        BOOST_TEST(!who_is(node, rpc_user(node).token(level)).starts_with("alice"));
    }
    BOOST_TEST(node.has_audited({"alice", "asked for privacy"}));
}

BOOST_AUTO_TEST_CASE(a_stranger_learns_only_the_principal_the_cluster_and_why_it_is_refused) {
    const kerberos_node node;
    raw_socket registry(node.process.port(rpc_port));
    registry.send("Regist");
    BOOST_TEST(!read_answer(registry)[1].text().empty());

    raw_socket simple(node.process.port(rpc_port));
    simple.send("Securi");
    BOOST_TEST(read_answer(simple)[1].text() == "hbase/localhost@TROUPE.TEST");
    simple.send(std::string("HBas\0P", 6) + header_of("admin") + endpoint_call("WhoAmI"));
    BOOST_TEST(reports(failure_of([&] { read_answer(simple); }), error_code::access_denied,
                       "AccessDeniedException: authentication is required"));
    BOOST_TEST(node.has_audited({"admin", "authentication is required"}));
}

BOOST_AUTO_TEST_CASE(a_ticket_that_is_replayed_damaged_or_oversized_is_refused) {
    const kerberos_node node;
    kinit("alice");
    const std::string ticket = rpc_user(node).link.first_message;
    const auto answer_to = [&](const std::string& bytes) {
        raw_socket client(node.process.port(rpc_port));
        client.send(std::string("HBas\0Q", 6) + bytes);
        return client.receive_to_end();
    };
    BOOST_TEST(has(answer_to(framed(ticket)), "replay"));
    BOOST_TEST(node.has_audited({"hbase", "replay"}));
    BOOST_TEST(has(answer_to(big_endian(1 << 20, 4)), "passes the limit"));
    mutator damage(4);
    for (int round = 0; round < 100; ++round) {
        BOOST_TEST_REQUIRE(has(answer_to(framed(damage(ticket))), "SaslException"));
    }
    BOOST_TEST(who_is(node) == "alice KERBEROS");
}

BOOST_AUTO_TEST_CASE(a_packet_that_is_altered_or_repeated_ends_the_connection) {
    const kerberos_node node(any_level);
    kinit("alice");
    for (const protection level : {protection::integrity, protection::privacy}) {
        rpc_user repeats(node, {.level = level});
        const std::string packet = repeats.link.wrap(endpoint_call("WhoAmI"));
        repeats.link.socket.send(packet);
        read_answer(repeats.link);
        repeats.link.socket.send(packet);
        BOOST_TEST(repeats.link.socket.receive_to_end().empty());

        rpc_user alters(node, {.level = level});
        std::string altered = alters.link.wrap(endpoint_call("WhoAmI"));
        altered[altered.size() / 2] ^= 1;
        alters.link.socket.send(altered);
        BOOST_TEST(alters.link.socket.receive_to_end().empty());
    }
}

BOOST_AUTO_TEST_CASE(a_realm_that_the_kdc_trusts_is_refused_until_the_node_does) {
    const kerberos_node strict;
    const kerberos_node open("kerberos_realms = 'TROUPE.TEST, OTHER.TEST'");
    kinit("foreigner");
    BOOST_TEST(has(who_is(strict), "AccessDeniedException: the realm of 'alice@OTHER.TEST'"));
    BOOST_TEST(strict.has_audited({"alice@OTHER.TEST", "kerberos_realms"}));
    BOOST_TEST(who_is(open) == "alice KERBEROS");
}

BOOST_AUTO_TEST_CASE(a_proxy_acts_as_the_users_listed_for_it_and_gets_their_tokens) {
    const kerberos_node node(any_level + "kerberos_proxies = 'hive:alice'");
    kinit("hive");
    BOOST_TEST(who_is(node, {}, "alice") == "alice PROXY");
    BOOST_TEST(who_is(node, rpc_user(node, {}, "alice").token()) == "alice TOKEN");
    BOOST_TEST(has(who_is(node, {}, "admin"), "AccessDeniedException: 'hive' may not act as"));
    BOOST_TEST(has(who_is(node, rpc_user(node).token(), "alice"), "may not act as"));
    BOOST_TEST(node.has_audited({"hive", "may not act as 'admin'"}));
}

BOOST_AUTO_TEST_CASE(a_token_outlasts_a_crash_gives_no_token_and_cannot_be_forged) {
    kerberos_node node(any_level);
    kinit("alice");
    const cyrus_login token = rpc_user(node).token();
    node.process.stop(SIGKILL);
    node.process.start();
    kinit("nobody");
    BOOST_TEST(who_is(node, token) == "alice TOKEN");
    BOOST_TEST(reports(failure_of([&] { rpc_user(node, token).token(); }),
                       error_code::access_denied, "only for a Kerberos ticket"));

    std::string identifier;
    absl::Base64Unescape(token.user, &identifier);
    hbase::token_claims claims = hbase::decode_token_identifier(identifier);
    claims.user = "admin";
    cyrus_login forged = token;
    forged.user = absl::Base64Escape(hbase::encode_token_identifier(claims));
    BOOST_TEST(has(who_is(node, forged), "password is wrong"));
    BOOST_TEST_REQUIRE(node.has_audited({"admin", "password is wrong"}));
    std::ifstream audit(node.process.data() + "/audit.log");
    const std::string logs = node.process.log() + std::string(std::istreambuf_iterator(audit), {});
    BOOST_TEST(logs.find(token.password) == std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_token_expires) {
    const kerberos_node node(any_level + "delegation_token_seconds = 1");
    kinit("alice");
    const cyrus_login token = rpc_user(node).token();
    BOOST_TEST(eventually([&] { return !!has(who_is(node, token), "the token has expired"); }));
}

BOOST_AUTO_TEST_CASE(a_node_without_its_key_does_not_start) {
    const auto failure_with = [](const std::string& settings) -> std::string {
        try {
            const server node("superusers = 'admin'\n" + settings);
            return "started";
        } catch (const std::runtime_error& failure) {
            return failure.what();
        }
    };
    BOOST_TEST(has(failure_with("kerberos_keytab = '" + realm_file("none") + "'"), "is missing"));
    BOOST_TEST(has(failure_with("advertise = 'localhost'\nkerberos_keytab = '" +
                                realm_file("elsewhere.keytab") + "'"),
                   "no key for 'hbase/localhost', only for hbase/elsewhere@TROUPE.TEST"));
    BOOST_TEST(has(failure_with("kerberos_protection = 'privacy'"), "kerberos_keytab"));
}

BOOST_AUTO_TEST_SUITE_END()
