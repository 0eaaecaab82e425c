// A real node with a certificate: its native port through our client, and HTTP through curl.
#include <csignal>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "actors/runtime/small_file.hpp"
#include "actors/security/secrets.hpp"
#include "protocol/model/access_requests.hpp"
#include "protocol/native/codec.hpp"
#include "protocol/native/login.hpp"
#include "tests/runtime/raw_socket.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"
#include "tests/support/server.hpp"
#include "tests/tls/site.hpp"

using namespace troupe;
using namespace testing;

namespace {

using words = std::vector<std::string>;

const std::string password = "correct: horse";

struct fixture {
    explicit fixture(const std::string& more = {}) : node(settings_for(ours.node()) + more) {
        administrator.create_table("t", {"f"}).put("row", "f:q", "value");
        administrator.administer(access_control(access_call::put_account{
            .name = "admin", .is_new = true, .password_hash = security::hash_password(password)}));
        administrator.administer(
            access_control(access_call::add_token{std::string(security::id_of_token(token)),
                                                  {"admin", security::digest_of_token(token)}}));
    }

    /// The cell, or why it could not be read.
    std::string read_as(const credentials& login) const {
        const auto read = attempt([&] {
            return client({.address = node.address(), .login = login}).table("t").get("row", "f:q");
        });
        return read.ok() ? read.value().value_or("") : read.error().what();
    }

    credentials with_password(const std::string& shown) const {
        return {.authority = ours.nobody().authority, .user = "admin", .password = shown};
    }

    credentials with_token(const std::string& shown) const {
        return {.authority = ours.nobody().authority, .token = shown};
    }

    /// The response's head and body, or curl's complaint.
    std::string curl(std::uint16_t port, const std::string& path, words more = {},
                     const std::string& scheme = "https") const {
        more.insert(more.begin(),
                    {"curl", "-q", "-isS", "--noproxy", "*", "--cacert", ours.nobody().authority,
                     fmt::format("{}://127.0.0.1:{}{}", scheme, node.port(port), path)});
        return process(more).wait().output;
    }

    static words showing(const tls_files& own) {
        return {"--cert", own.certificate, "--key", own.key};
    }

    site ours;
    server node;
    client administrator{
        {.address = node.address(), .login = credentials_of(ours.administrator())}};
    std::string token = security::make_token();
    words basic{"--user", "admin:" + password};
    words bearer{"--header", "Authorization: Bearer " + token};
};

struct lenient_fixture : fixture {
    lenient_fixture() : fixture("plain_text = 'native, rest'\n") {}
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(logins, fixture)

BOOST_AUTO_TEST_CASE(the_native_port_takes_a_certificate_a_password_or_a_token_and_nothing_else) {
    BOOST_TEST(read_as(credentials_of(ours.administrator())) == "value");
    BOOST_TEST(read_as(with_password(password)) == "value");
    BOOST_TEST(read_as(with_token(token)) == "value");

    BOOST_TEST(has(read_as({}), "takes only TLS"));
    BOOST_TEST(has(read_as(credentials_of(ours.nobody())), "needs a login"));
    BOOST_TEST(has(read_as(credentials_of(ours.node())), "needs a login"));
    BOOST_TEST(has(read_as(credentials_of(ours.expired_user())), "certificate expired"));
    BOOST_TEST(has(read_as(credentials_of(ours.foreign_user())), "unknown ca"));
    BOOST_TEST(has(read_as(with_password("wrong password")), "password is wrong"));
    BOOST_TEST(has(read_as(with_token(security::make_token())), "token is wrong"));
    BOOST_TEST(has(read_as(credentials_of(site().nobody())), "certificate is refused"));

    credentials both = credentials_of(ours.administrator());
    both.token = security::make_token();
    BOOST_TEST(has(read_as(both), "token is wrong"));
}

BOOST_AUTO_TEST_CASE(the_http_ports_take_the_same_and_leave_the_probes_open) {
    const std::vector<std::pair<std::uint16_t, std::string>> places{
        {8080, "/t/row"}, {16010, "/"}, {16010, "/metrics"}};
    for (const auto& [port, path] : places) {
        BOOST_TEST_CONTEXT(path) {
            for (const words& login : {showing(ours.administrator()), basic, bearer}) {
                BOOST_TEST(curl(port, path, login).starts_with("HTTP/1.1 200"));
            }
            const std::string challenge = curl(port, path);
            BOOST_TEST(challenge.starts_with("HTTP/1.1 401"), challenge);
            BOOST_TEST(has(challenge, "WWW-Authenticate: Basic realm"));
            for (const words& login :
                 {words{"--user", "admin:wrong password"}, showing(ours.node()),
                  words{"--header", "Authorization: Bearer x"},
                  words{"--header", "Authorization: Basic !"},
                  words{"--header", "Authorization: " + token}}) {
                BOOST_TEST(curl(port, path, login).starts_with("HTTP/1.1 401"));
            }
            BOOST_TEST(curl(port, path, showing(ours.expired_user())).starts_with("curl: ("));
            BOOST_TEST(has(curl(port, path, {}, "http"), "use https://"));
        }
    }
    BOOST_TEST(curl(16010, "/healthz").starts_with("HTTP/1.1 200"));
    BOOST_TEST(curl(16010, "/readyz").starts_with("HTTP/1.1 200"));
    BOOST_TEST(curl(16010, "/healthz/../metrics", {"--path-as-is"}).starts_with("HTTP/1.1 401"));
}

BOOST_AUTO_TEST_CASE(each_request_of_a_connection_logs_in_for_itself_before_its_body_is_taken) {
    const std::string url = fmt::format("https://127.0.0.1:{}/t/row", node.port(8080));
    words two = basic;
    two.insert(two.end(),
               {"--next", "-isS", "--noproxy", "*", "--cacert", ours.nobody().authority, url});
    const std::string both = curl(8080, "/t/row", two);
    BOOST_TEST((both.starts_with("HTTP/1.1 200") && has(both, "HTTP/1.1 401")), both);

    const std::string large(500'000, 'x');
    words put{"--upload-file", ours.write("body", large),
              "--header",      "Expect:",
              "--header",      "Content-Type: application/octet-stream"};
    BOOST_TEST(curl(8080, "/t/large/f:q", put).starts_with("HTTP/1.1 401"));
    BOOST_TEST(!administrator.table("t").get("large", "f:q"));
    put.insert(put.end(), basic.begin(), basic.end());
    BOOST_TEST(curl(8080, "/t/large/f:q", put).starts_with("HTTP/1.1 200"));
    BOOST_TEST((administrator.table("t").get("large", "f:q") == large));
}

BOOST_AUTO_TEST_CASE(a_changed_password_and_a_removed_account_stop_working_at_once) {
    BOOST_TEST(curl(8080, "/t/row", basic).starts_with("HTTP/1.1 200"));
    BOOST_TEST(curl(16010, "/metrics", basic).starts_with("HTTP/1.1 200"));
    client connected({.address = node.address(), .login = with_password(password)});
    administrator.administer(access_control(access_call::put_account{
        .name = "admin", .password_hash = security::hash_password("another one")}));
    BOOST_TEST(curl(8080, "/t/row", basic).starts_with("HTTP/1.1 401"));
    BOOST_TEST(curl(16010, "/metrics", basic).starts_with("HTTP/1.1 401"));
    BOOST_TEST(reports(failure_of([&] { connected.table("t").get("row"); }),
                       error_code::not_authenticated, ""));
    BOOST_TEST(read_as(with_password("another one")) == "value");

    const tls_files deputy = ours.holding(
        "deputy", secure::issue_for_user(ours.authority(), "deputy", std::chrono::days(1)));
    client({.address = node.address(), .login = credentials_of(deputy)})
        .administer(access_control(access_call::remove_account{"admin"}));
    BOOST_TEST(has(read_as(with_password("another one")), "password is wrong"));
    BOOST_TEST(curl(8080, "/t/row", bearer).starts_with("HTTP/1.1 401"));
}

BOOST_AUTO_TEST_CASE(no_port_answers_plain_text_and_each_refuses_old_or_untrusted_tls) {
    for (const std::uint16_t port : {7710, 16000, 2181, 9090, 9091, 8080, 16010}) {
        BOOST_TEST_CONTEXT(port) {
            raw_socket plain(node.port(port));
            plain.send("ruok");
            const std::string answer = plain.receive_to_end();
            BOOST_TEST((answer.starts_with('\x15') || has(answer, "only TLS")));

            const auto shake_hands = [&](const tls_files& own, const std::string& version) {
                return process({"openssl", "s_client", "-brief", "-verify_return_error", version,
                                "-cipher", "DEFAULT:@SECLEVEL=0", "-CAfile", own.authority, "-cert",
                                own.certificate, "-key", own.key, "-connect",
                                fmt::format("127.0.0.1:{}", node.port(port))})
                    .wait()
                    .output;
            };
            BOOST_TEST(has(shake_hands(ours.administrator(), "-tls1_2"), "ESTABLISHED"));
            BOOST_TEST(has(shake_hands(ours.administrator(), "-tls1_3"), "ESTABLISHED"));
            BOOST_TEST(has(shake_hands(ours.administrator(), "-tls1_1"), "protocol version"));
            BOOST_TEST(has(shake_hands(ours.expired_user(), "-tls1_2"), "certificate expired"));
            BOOST_TEST(has(shake_hands(ours.foreign_user(), "-tls1_2"), "unknown ca"));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_renewed_certificate_is_served_without_a_restart) {
    const secure::identity next =
        secure::issue_for_node(ours.authority(), {"localhost"}, std::chrono::days(1));
    ours.write("nodes/127.0.0.1/node.pem", next.certificate);
    ours.write("nodes/127.0.0.1/node.key", next.key);
    BOOST_TEST(eventually([&] { return has(read_as(with_token(token)), "IP address mismatch"); }));
    BOOST_TEST(eventually([&] { return has(node.log(), "certificate expires within"); }));
    BOOST_TEST(administrator.table("t").get("row", "f:q").value_or("") == "value");
}

BOOST_AUTO_TEST_CASE(commands_take_credentials_from_options_variables_or_a_file) {
    const auto status = [&](words variables, const words& options = {}) {
        variables.insert(variables.begin(), {"env", "TROUPE_CONNECT=" + node.address()});
        variables.insert(variables.end(), {troupe_program(), "status"});
        variables.insert(variables.end(), options.begin(), options.end());
        const command_result ran = process(variables).wait();
        return ran.status == 0 ? "fine" : ran.output;
    };
    const std::string file = ours.path("users/admin/client.toml");
    const std::string authority = ours.nobody().authority;
    BOOST_TEST(status({"TROUPE_CLIENT_FILE=" + file}) == "fine");
    BOOST_TEST(status({}, {"--client-file", file}) == "fine");
    BOOST_TEST(status({"TROUPE_CA=" + authority, "TROUPE_TOKEN=" + token}) == "fine");
    BOOST_TEST(
        status({"TROUPE_TOKEN=overruled"}, {"--ca", authority, "--user", "admin", "--password-file",
                                            ours.write("password", password + '\n')}) == "fine");
    BOOST_TEST(has(
        status({"TROUPE_USER=admin", "TROUPE_PASSWORD=wrong password"}, {"--client-file", file}),
        "password is wrong"));
    BOOST_TEST(has(status({}, {"--client-file", file, "--user", "bob"}), "TROUPE_PASSWORD"));
    BOOST_TEST(
        has(status({}, {"--client-file", ours.write("bad", "token = 'x'")}), "unknown setting"));
    BOOST_TEST(!has(status({}, {"--client-file", ours.write("bad", token)}), token));
    BOOST_TEST(has(status({}, {"--ca", file}), "does not hold certificates"));
}

BOOST_AUTO_TEST_CASE(failed_logins_are_audited_without_their_secrets) {
    read_as(with_password("wrong password"));
    curl(8080, "/", {"--user", token + ':'});
    BOOST_TEST(node.stop(SIGTERM).status == 0);
    const std::string audit = read_small_file(node.data() + "/audit.log", "the audit log");
    BOOST_TEST((has(audit, "native") && has(audit, "http")), audit);
    for (const std::string& secret : {token, password, std::string("wrong password")}) {
        BOOST_TEST(!has(audit + node.log(), secret));
    }
}

BOOST_FIXTURE_TEST_CASE(a_port_that_takes_plain_text_still_needs_a_login, lenient_fixture) {
    BOOST_TEST(has(read_as({}), "needs a login"));
    BOOST_TEST(read_as({.token = token}) == "value");
    BOOST_TEST(curl(8080, "/t/row", {}, "http").starts_with("HTTP/1.1 401"));
    BOOST_TEST(curl(8080, "/t/row", basic, "http").starts_with("HTTP/1.1 200"));
    BOOST_TEST(has(curl(16010, "/healthz", {}, "http"), "use https://"));

    std::string login;
    native::encode(login, native::login{"", security::make_token()});
    mutator damage(1);
    for (int round = 0; round < 300; ++round) {
        std::string sent;
        native::append_preface(sent);
        sent += round == 0 ? "" : damage(login);
        native::encode(sent, native::request_id{1}, admin_request(admin::read_catalog{}));
        raw_socket peer(node.port(7710));
        peer.send(sent);
        peer.finish_sending();
        BOOST_TEST(!has(peer.receive_to_end(), "default"));
    }
    BOOST_TEST(read_as({.token = token}) == "value");
}

BOOST_AUTO_TEST_SUITE_END()
