// Tickets on Thrift, HTTP and the native port, against a real node and a real KDC.
#include <boost/test/unit_test.hpp>

#include "tests/hbase/messages.hpp"
#include "tests/kerberos/cyrus_client.hpp"
#include "tests/kerberos/realm.hpp"
#include "tests/support/failure.hpp"

using namespace troupe;
using namespace troupe::testing;
using sasl::protection;

namespace {

constexpr std::uint16_t thrift_port = 9'090;
constexpr std::uint16_t rest_port = 8'080;
constexpr std::uint16_t dashboard_port = 16'010;

command_result as_user(const kerberos_node& node, std::vector<std::string> arguments,
                       const std::string& input = {}) {
    arguments.insert(arguments.end(), {"--kerberos", "hbase", "--connect",
                                       "localhost:" + std::to_string(node.process.port(7710))});
    return run_troupe(std::move(arguments), input);
}

std::string shell(const kerberos_node& node, const std::string& commands) {
    return as_user(node, {"shell", "-n"}, commands).output;
}

/// With a table that only `admin` and `alice` may read.
void fill(const kerberos_node& node) {
    kinit("admin");
    BOOST_TEST_REQUIRE(has(shell(node, "create 'secrets', 'f'\nput 'secrets', 'r', 'f:q', 'gold'\n"
                                       "grant 'alice', 'R', 'secrets'\nget 'secrets', 'r'\n"),
                           "value=gold"));
}

/// Thrift 1's `get`, in the binary protocol.
std::string thrift_get() {
    std::string call = big_endian(0x8001'0001, 4) + framed("get") + big_endian(1, 4);
    std::uint64_t field = 0;
    for (const char* argument : {"secrets", "r", "f:q"}) {
        call += '\x0b' + big_endian(++field, 2) + framed(argument);
    }
    return call + '\0';
}

std::string thrift_answer(const kerberos_node& node, const cyrus_login& login) {
    const auto answer = attempt([&] {
        cyrus_client client(node.process.port(thrift_port), sasl_wire::thrift, login);
        client.send(thrift_get());
        client.socket.finish_sending();
        return client.receive(1000);
    });
    return answer.ok() ? answer.value() : answer.error().what();
}

/// The response, with its head.
std::string curl(const kerberos_node& node, std::uint16_t port, const std::string& path,
                 const std::vector<std::string>& options = {"--negotiate", "-u", ":"}) {
    std::vector<std::string> command{"curl", "-si", "--noproxy", "*"};
    command.insert(command.end(), options.begin(), options.end());
    command.push_back("http://localhost:" + std::to_string(node.process.port(port)) + path);
    const std::string output = process(command).wait().output;
    return output.substr(std::min(output.rfind("HTTP/1.1 "), output.size()));
}

} // namespace

BOOST_AUTO_TEST_SUITE(kerberos_on_other_ports)

BOOST_AUTO_TEST_CASE(the_shell_works_after_kinit_with_the_rights_of_its_user) {
    const kerberos_node node;
    fill(node);
    kinit("alice");
    BOOST_TEST(has(shell(node, "get 'secrets', 'r'"), "value=gold"));
    kinit("bob");
    BOOST_TEST(has(shell(node, "get 'secrets', 'r'"), "bob"));
    BOOST_TEST(!has(shell(node, "get 'secrets', 'r'"), "gold"));
    kinit("foreigner");
    BOOST_TEST(has(shell(node, "list"), "kerberos_realms"));
    kinit("nobody");
    BOOST_TEST(has(shell(node, "list"), "No Kerberos credentials available"));
}

BOOST_AUTO_TEST_CASE(copy_reads_by_hbases_rpc_with_a_ticket) {
    const kerberos_node node;
    fill(node);
    const temporary_directory scratch;
    const auto copy = [&](const std::string& service) {
        return as_user(node, {"copy", "secrets=copied", "--hbase-kerberos", service, "--from",
                              "hbase+rpc://localhost:" + std::to_string(node.process.port(16'000)),
                              "--checkpoint", scratch.path() + "/checkpoint"});
    };
    BOOST_TEST(has(copy("hbase/elsewhere").output, "the server refuses the ticket"));
    const command_result copied = copy("hbase/_HOST@TROUPE.TEST");
    BOOST_TEST(copied.status == 0, copied.output);
    BOOST_TEST(has(shell(node, "get 'copied', 'r'"), "value=gold"));
}

BOOST_AUTO_TEST_CASE(a_copy_by_hbases_rpc_with_rights_on_part_of_a_table_must_be_asked_for) {
    const kerberos_node node;
    fill(node);
    shell(node, "alter 'secrets', NAME => 'open'\nput 'secrets', 'r', 'open:q', 'tin'\n"
                "grant 'bob', 'R', 'secrets', 'open'\ngrant 'bob', 'C', '@default'\n");
    kinit("bob");
    const temporary_directory scratch;
    std::vector<std::string> copy{"copy",
                                  "secrets=part",
                                  "--hbase-kerberos",
                                  "hbase",
                                  "--from",
                                  "hbase+rpc://localhost:" +
                                      std::to_string(node.process.port(16'000)),
                                  "--checkpoint",
                                  scratch.path() + "/checkpoint"};
    const command_result refused = as_user(node, copy);
    BOOST_TEST(refused.status == 1);
    BOOST_TEST(has(refused.output, "needs READ on all of family 'f'"));
    BOOST_TEST(has(refused.output, "this user lacks"));
    copy.emplace_back("--visible-only");
    BOOST_TEST(has(as_user(node, copy).output, "1 row (1 cell), checksum"));
}

BOOST_AUTO_TEST_CASE(thrift_takes_a_ticket_at_each_level_and_refuses_a_client_without) {
    const kerberos_node node("kerberos_protection = 'authentication'");
    fill(node);
    kinit("alice");
    for (const auto level :
         {protection::authentication, protection::integrity, protection::privacy}) {
        BOOST_TEST(has(thrift_answer(node, {.level = level}), "gold"));
    }
    kinit("bob");
    BOOST_TEST(has(thrift_answer(node, {}), "AccessDeniedException"));
    kinit("foreigner");
    BOOST_TEST(has(thrift_answer(node, {}), "kerberos_realms"));

    const auto answer_to = [&](const std::string& bytes) {
        raw_socket client(node.process.port(thrift_port));
        client.send(bytes);
        client.finish_sending();
        return client.receive_to_end();
    };
    BOOST_TEST(has(answer_to(thrift_get()), "authentication is required"));
    BOOST_TEST(has(answer_to('\1' + framed("ANONYMOUS")), "use GSSAPI or PLAIN"));
    BOOST_TEST(has(answer_to('\1' + framed("GSSAPI") + '\2' + big_endian(1 << 20, 4)), "limit"));
    BOOST_TEST(node.has_audited({"thrift", "authentication is required"}));
}

BOOST_AUTO_TEST_CASE(spnego_logs_in_on_rest_and_the_dashboard) {
    const kerberos_node node("kerberos_proxies = 'hive:alice'");
    fill(node);
    BOOST_TEST(has(curl(node, dashboard_port, "/metrics"), "HTTP/1.1 200"));
    kinit("alice");
    const std::string allowed = curl(node, rest_port, "/secrets/r/f:q");
    BOOST_TEST(has(allowed, "HTTP/1.1 200"));
    BOOST_TEST(has(allowed, "WWW-Authenticate: Negotiate "));
    kinit("bob");
    BOOST_TEST(has(curl(node, rest_port, "/secrets/r/f:q"), "HTTP/1.1 403"));
    BOOST_TEST(has(curl(node, rest_port, "/secrets/r/f:q?doAs=alice"), "may not act as"));
    kinit("hive");
    BOOST_TEST(has(curl(node, rest_port, "/secrets/r/f:q?doAs=alice"), "HTTP/1.1 200"));
    kinit("nobody");
    BOOST_TEST(has(curl(node, rest_port, "/secrets/r/f:q"), "HTTP/1.1 401"));
    BOOST_TEST(has(curl(node, dashboard_port, "/metrics"), "HTTP/1.1 401"));
    for (const char* header : {"Authorization: Negotiate", "Authorization: Negotiate YWRtaW4="}) {
        BOOST_TEST(has(curl(node, rest_port, "/", {"-H", header}), "HTTP/1.1 401"));
    }
}

BOOST_AUTO_TEST_CASE(spnegos_cookie_stands_for_a_ticket_unless_it_is_altered) {
    const kerberos_node node;
    kinit("alice");
    const std::string response = curl(node, rest_port, "/");
    const std::size_t start = response.find("hadoop.auth=");
    BOOST_TEST_REQUIRE(start != std::string::npos);
    std::string cookie = response.substr(start, response.find(';', start) - start);
    BOOST_TEST(has(curl(node, rest_port, "/", {"-b", "a=b; " + cookie}), "HTTP/1.1 200"));
    BOOST_TEST(has(curl(node, rest_port, "/", {"--interface", "127.0.0.2", "-b", cookie}),
                   "HTTP/1.1 401"));
    cookie.replace(cookie.find("u=YWxpY2U"), 9, "u=YWRtaW4"); // From alice to admin.
    BOOST_TEST(has(curl(node, rest_port, "/", {"-b", cookie}), "HTTP/1.1 401"));
}

BOOST_AUTO_TEST_CASE(thrift_takes_a_password_by_plain) {
    const kerberos_node node;
    fill(node);
    BOOST_TEST_REQUIRE(as_user(node, {"user", "add", "alice"}, "open sesame\n").status == 0);
    const auto with = [&](const char* password) {
        return thrift_answer(node, {"PLAIN", protection::authentication, "alice", password});
    };
    BOOST_TEST(has(with("open sesame"), "gold"));
    BOOST_TEST(has(with("open barley"), "is wrong"));
}

BOOST_AUTO_TEST_SUITE_END()
