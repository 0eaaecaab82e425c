// Short names, proxies and delegation tokens, with no KDC.
#include <chrono>

#include <boost/test/unit_test.hpp>

#include "actors/kerberos/delegation.hpp"
#include "actors/kerberos/names.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/mutator.hpp"

using namespace troupe;
using namespace troupe::kerberos;

namespace {

constexpr std::chrono::days week{7};

stamp hour(int number) {
    return stamp{std::int64_t{number} * 3'600'000};
}

hbase::token issue(security_state& state, stamp now) {
    if (const auto key = next_token_key(state, now, week)) {
        state.token_keys.push_back(*key);
    }
    return issue_token(state, "alice", now, week);
}

} // namespace

BOOST_AUTO_TEST_SUITE(kerberos_rules)

BOOST_AUTO_TEST_CASE(a_principal_of_a_trusted_realm_is_known_by_its_first_part) {
    for (const char* name : {"alice@A", "alice/admin@A", "alice/host.example@B", "alice"}) {
        BOOST_TEST(short_name(name, {"A", "B"}) == "alice");
    }
}

BOOST_AUTO_TEST_CASE(other_realms_and_other_forms_have_no_short_name) {
    for (const char* name : {"alice@C", "alice@a", "alice@A.EVIL", "alice@", "alice@C@A", "@A", "",
                             "/x@A", "a/b/c@A", "alice\\@C@A", "\\@ops@A", "a\nb@A"}) {
        BOOST_TEST(
            reports(failure_of([&] { short_name(name, {"A"}); }), error_code::access_denied, ""),
            name);
    }
}

BOOST_AUTO_TEST_CASE(only_a_listed_proxy_with_its_own_ticket_acts_as_another) {
    const kerberos_options options{.realms = {"A"}, .proxies = {{"hive", "alice"}, {"knox", "*"}}};
    const auto acting = [&](const principal& who, std::string_view asked) {
        const auto made =
            attempt([&] { return act_as(std::make_shared<principal>(who), asked, options); });
        return made.ok() ? made.value()->user + " by " + made.value()->real_user : "refused";
    };
    const principal hive{.user = "hive", .method = login_method::kerberos};
    const principal knox{.user = "knox", .method = login_method::kerberos};
    BOOST_TEST(acting(hive, "hive/host@A") == "hive by ");
    BOOST_TEST(acting(hive, "alice@A") == "alice by hive");
    BOOST_TEST(acting(hive, "alice@B") == "refused");
    BOOST_TEST(acting(hive, "bob") == "refused");
    BOOST_TEST(acting(knox, "bob") == "bob by knox");
    BOOST_TEST(acting({.user = "knox", .method = login_method::delegation_token}, "bob") ==
               "refused");
    BOOST_TEST(acting({.user = "hive", .method = login_method::kerberos, .real_user = "knox"},
                      "alice") == "refused");
}

BOOST_AUTO_TEST_CASE(keys_roll_daily_and_a_token_holds_for_its_whole_lifetime) {
    security_state state;
    issue(state, hour(1));
    const hbase::token late = issue(state, hour(24));
    BOOST_TEST(state.token_keys.size() == 1U);
    issue(state, hour(25));
    BOOST_TEST_REQUIRE(state.token_keys.size() == 2U);
    BOOST_TEST((state.token_keys[0].secret != state.token_keys[1].secret));
    BOOST_TEST((password_of(state, late.identifier, hour(24 + 167)) == late.password));
    BOOST_TEST(reports(failure_of([&] { password_of(state, late.identifier, hour(24 + 168)); }),
                       error_code::not_authenticated, "expired"));
}

BOOST_AUTO_TEST_CASE(an_altered_token_and_another_clusters_have_other_passwords) {
    security_state state;
    security_state other;
    const hbase::token issued = issue(state, hour(1));
    BOOST_TEST(is_ahead(hbase::decode_token_identifier(issued.identifier), other));
    issue(other, hour(1));
    BOOST_TEST((password_of(other, issued.identifier, hour(2)) != issued.password));
    mutator damage(3);
    for (int round = 0; round < 3000; ++round) {
        const std::string altered = damage(issued.identifier);
        const auto password = attempt([&] { return password_of(state, altered, hour(2)); });
        BOOST_REQUIRE(!password.ok() || password.value() != issued.password ||
                      altered == issued.identifier);
    }
}

BOOST_AUTO_TEST_SUITE_END()
