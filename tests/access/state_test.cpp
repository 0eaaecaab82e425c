// The stored state, its secrets and the audit log, without a node.
#include <filesystem>
#include <fstream>

#include <boost/test/unit_test.hpp>

#include "actors/security/audit_log.hpp"
#include "actors/security/clearance.hpp"
#include "actors/security/logins.hpp"
#include "actors/security/secrets.hpp"
#include "protocol/model/access_requests.hpp"
#include "protocol/model/schema_codec.hpp"
#include "protocol/model/security_codec.hpp"
#include "protocol/native/codec.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"
#include "tests/support/temporary_directory.hpp"

namespace troupe::security {
namespace {

const table_name table{"n", "t"};

catalog some_catalog() {
    const grant_map grants{{{}, {{"@all", rights::execute}}},
                           {scope::of(table, "f"), {{"ada", rights::read}}},
                           {scope::of(table, "f", ""), {{"ada", rights::write}}}};
    catalog contents = new_catalog("cluster");
    contents.security = std::make_shared<security_state>(
        security_state{.accounts = {{"ada", {"SECRET hash", {"all"}}}},
                       .tokens = {{"id", {"ada", "SECRET digest", stamp{5}}}},
                       .grants = grants,
                       .snapshot_grants = {{"s", grants}},
                       .token_keys = {{7, "SECRET key", stamp{1}, stamp{2}}}});
    return contents;
}

std::vector<std::string> lines_of(const std::string& path) {
    std::vector<std::string> lines;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        lines.push_back(line.substr(line.find(R"("event")")));
    }
    return lines;
}

} // namespace

BOOST_AUTO_TEST_CASE(the_catalog_stores_its_security_state_and_sends_it_only_when_it_changes) {
    const catalog before = some_catalog();
    BOOST_TEST((*decode_catalog(encode(before)).security == *before.security));
    catalog after = before;
    ++after.version;
    const std::string difference = encode_difference(before, after);
    BOOST_TEST(difference.find("SECRET") == std::string::npos);
    BOOST_TEST(apply_difference(before, difference).security == before.security);
}

BOOST_AUTO_TEST_CASE(no_reply_of_the_native_wire_holds_a_secret) {
    const catalog_ptr contents = std::make_shared<catalog>(some_catalog());
    std::string frames;
    native::encode(frames, {}, admin_reply(contents));
    native::encode(frames, {}, admin_reply(cluster_status{contents}));
    BOOST_TEST(frames.find("cluster") != std::string::npos);
    BOOST_TEST(frames.find("SECRET") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(damaged_states_requests_and_replies_are_decoded_or_refused) {
    const user_permission entry{"ada", {scope::of(table, "f", "q"), rights::all}};
    const access_reply reply{{entry}, {true, false}, {{"ada", {"all"}, true, {{"id", stamp{5}}}}}};
    BOOST_TEST((*decode_access_reply(encode(reply)) == reply));
    std::vector<std::string> seeds{encode(*some_catalog().security), encode(reply)};
    for (const access_request& request :
         {access_request{access_call::grant{entry, true}},
          access_request{access_call::has_permissions{"ada", {entry.permission}}},
          access_request{access_call::put_account{"ada", true, "", {{"all"}}}}}) {
        seeds.push_back(encode(request));
        BOOST_TEST(encode(*decode_access_request(seeds.back())) == seeds.back());
    }
    mutator mutate(1);
    int refused = 0;
    for (std::size_t round = 0; round < 3000; ++round) {
        const std::string bytes = mutate(seeds[round % seeds.size()]);
        refused += failure_of([&] { decode_security_state(bytes); }) ? 1 : 0;
        refused += failure_of([&] { decode_access_request(bytes); }) ? 1 : 0;
        refused += failure_of([&] { decode_access_reply(bytes); }) ? 1 : 0;
    }
    BOOST_TEST((refused > 0 && refused < 9000));
}

BOOST_AUTO_TEST_CASE(rights_add_up_over_wider_scopes_and_groups) {
    const auto rules = std::make_shared<policy>(policy{{"@root"}});
    const auto of = [&](principal who) {
        return clearance(rules, some_catalog(), std::make_shared<principal>(std::move(who)));
    };
    const clearance ada = of({"ada"});
    BOOST_TEST(letters_of(ada.on(scope::of(table))) == "X");
    BOOST_TEST(letters_of(ada.on(scope::of(table, "f", "q"))) == "RX");
    BOOST_TEST(letters_of(ada.on(scope::of(table, "f", ""))) == "RWX");
    BOOST_TEST(letters_of(ada.within({"n"})) == "RWX");
    BOOST_TEST(letters_of(ada.within(scope::of({"n", "t2"}))) == "X");
    BOOST_TEST(of({.user = "bob", .groups = {"root"}}).is_superuser());
    BOOST_TEST(letters_of(of({"@root"}).on({})).empty());
}

BOOST_AUTO_TEST_CASE(passwords_are_salted_and_tokens_end) {
    const std::string hash = hash_password("open sesame");
    BOOST_TEST(hash != hash_password("open sesame"));
    BOOST_TEST((verify_password(hash, "open sesame") && !verify_password(hash, "open sesamE")));
    BOOST_TEST(!verify_password("", ""));

    const std::string token = make_token();
    catalog contents;
    contents.security = std::make_shared<security_state>(security_state{
        .tokens = {{std::string(id_of_token(token)), {"ada", digest_of_token(token), stamp{5}}}}});
    const principal_ptr who = log_in_with_token(contents, token, "here", stamp{4});
    BOOST_TEST((who->user == "ada" && has_expired(*who)));
    BOOST_TEST(reports(failure_of([&] { log_in_with_token(contents, token, "", stamp{5}); }),
                       error_code::not_authenticated, "expired"));
    const std::string forged = token.substr(0, token.size() - 1) + 'x';
    BOOST_TEST(reports(failure_of([&] { log_in_with_token(contents, forged, "", stamp{4}); }),
                       error_code::not_authenticated, "wrong"));
}

BOOST_AUTO_TEST_CASE(the_audit_log_keeps_users_text_within_its_line_and_counts_what_it_omits) {
    const temporary_directory folder;
    const std::string path = folder.path() + "/audit.log";
    const principal who{"a\"\n\\\xff", "here", login_method::token};
    {
        audit_log log(path, {.refusals = 0});
        log.failed_login("rest", "ada", "here", "wrong");
        log.refused(who, "get", error(error_code::access_denied, "no"));
        log.acted(who, "flush", "table 't'", nullptr);
    }
    const std::vector<std::string> expected{
        R"("event":"omitted","count":2})",
        R"("event":"done","user":"a\"\\x0A\\\\xFF","login":"token","address":"here",)"
        R"("action":"flush","target":"table 't'"})"};
    BOOST_TEST(lines_of(path) == expected, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(the_audit_log_is_rotated_through_private_files) {
    namespace fs = std::filesystem;
    const temporary_directory folder;
    {
        audit_log log(folder.path() + "/audit.log", {.file_size = 1000, .old_files = 2});
        for (int line = 0; line < 100; ++line) {
            log.acted({"ada"}, "flush", "table 't'", nullptr);
        }
    }
    int files = 0;
    for (const auto& file : fs::directory_iterator(folder.path())) {
        ++files;
        BOOST_TEST(file.file_size() <= 1000);
        BOOST_TEST(
            (file.status().permissions() == (fs::perms::owner_read | fs::perms::owner_write)));
    }
    BOOST_TEST(files == 3);
}

} // namespace troupe::security
