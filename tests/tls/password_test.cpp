// What is remembered of passwords, and how fast they can be guessed.
#include <string>

#include <boost/test/unit_test.hpp>

#include "actors/login/password_memory.hpp"

using namespace troupe;
using enum password_memory::verdict;

namespace {

struct fixture {
    /// The right password is "right".
    password_memory::verdict try_password(const std::string& host, const std::string& user,
                                          const std::string& password, bool may_hash = true) {
        const password_attempt tried{host, user, host + user + password + password_id, password_id};
        const auto verdict = memory.recall(tried, now, may_hash);
        if (verdict == unknown) {
            memory.learn(tried, password == "right");
        }
        return verdict;
    }

    /// How many new passwords are hashed before the first refusal.
    int guess(const std::string& host, const std::string& user) {
        int hashed = 0;
        while (try_password(host, user, std::to_string(++guesses)) == unknown) {
            ++hashed;
        }
        return hashed;
    }

    password_memory memory;
    password_memory::time_point now{std::chrono::hours(1)};
    std::string password_id = "first";
    int guesses = 0;
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(passwords, fixture)

BOOST_AUTO_TEST_CASE(a_password_is_hashed_once_until_it_changes) {
    BOOST_TEST((try_password("a", "ada", "right") == unknown));
    BOOST_TEST((try_password("a", "ada", "right") == right));
    password_id = "second";
    BOOST_TEST((try_password("a", "ada", "right") == unknown));
}

BOOST_AUTO_TEST_CASE(a_host_gets_some_guesses_and_then_one_each_second) {
    BOOST_TEST(guess("a", "ada") == password_memory::free_tries);
    BOOST_TEST(guess("a", "bob") == 0);
    BOOST_TEST(guess("b", "ada") == password_memory::free_tries);
    now += 3 * password_memory::try_interval;
    BOOST_TEST(guess("a", "ada") == 3);
}

BOOST_AUTO_TEST_CASE(right_passwords_cost_no_guesses) {
    for (int user = 0; user < 3 * password_memory::free_tries; ++user) {
        BOOST_TEST((try_password("a", std::to_string(user), "right") == unknown));
    }
}

BOOST_AUTO_TEST_CASE(a_user_is_not_shut_out_by_an_old_password_or_by_guesses_at_others) {
    try_password("a", "ada", "right");
    try_password("a", "ada", "old");
    for (int round = 0; round < 100; ++round) {
        BOOST_TEST((try_password("a", "ada", "old") == wrong));
    }
    guess("a", "bob");
    BOOST_TEST((try_password("a", "ada", "right") == right));
}

BOOST_AUTO_TEST_CASE(what_is_remembered_is_no_faster_way_to_guess) {
    try_password("a", "ada", "right");
    BOOST_TEST((try_password("b", "ada", "right", false) == too_many));
    for (int round = 0; round < password_memory::free_tries; ++round) {
        try_password("a", "ada", std::to_string(round), false);
    }
    BOOST_TEST((try_password("a", "ada", "right", false) == too_many));
    now += password_memory::try_interval;
    BOOST_TEST((try_password("a", "ada", "right", false) == right));
}

BOOST_AUTO_TEST_SUITE_END()
