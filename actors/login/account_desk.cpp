#include "actors/login/account_desk.hpp"

#include <chrono>
#include <utility>

#include <fmt/core.h>

#include "actors/node/worker_pool.hpp"
#include "actors/runtime/host_name.hpp"
#include "actors/security/audit_log.hpp"
#include "actors/security/logins.hpp"
#include "actors/security/secrets.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {

namespace {

/// Each takes 32 MiB while it hashes.
constexpr std::size_t hashing_threads = 2;
constexpr int hashing_niceness = 5;
constexpr std::size_t max_hashes_waiting = 64;
constexpr std::size_t max_name_size = 256;

error wrong_password() {
    return {error_code::not_authenticated, "the user name or the password is wrong"};
}

error stopping() {
    return {error_code::unavailable, "the node is stopping"};
}

result<principal_ptr> outcome_of(const password_attempt& tried, const result<bool>& is_right,
                                 const connection& link) {
    if (!is_right.ok() || !is_right.value()) {
        return is_right.ok() ? wrong_password() : is_right.error();
    }
    return std::make_shared<const principal>(principal{.user = tried.user,
                                                       .address = link.peer_address(),
                                                       .method = login_method::password,
                                                       .credential = tried.password_id});
}

} // namespace

account_desk::account_desk(std::function<catalog_ptr()> newest, event_loop& home,
                           std::shared_ptr<security::audit_log> audit)
    : newest_(std::move(newest)), home_(home), audit_(std::move(audit)),
      salt_(security::make_token()),
      hashers_(std::make_unique<worker_pool>("passwords", hashing_threads, hashing_niceness)) {}

account_desk::~account_desk() = default;

void account_desk::close() {
    std::unique_lock lock(mutex_);
    auto hashers = std::move(hashers_);
    for (auto& [fingerprint, applicants] : std::exchange(waiting_, {})) {
        for (applicant& each : applicants) {
            answer(std::move(each), stopping());
        }
    }
    // A hash that is under way needs the lock to end.
    lock.unlock();
    hashers.reset();
}

principal_ptr account_desk::by_certificate(connection& link) {
    const std::string& user = link.transport().certificate_user;
    // In a grant, such a name would stand for a group.
    if (user.empty() || user.starts_with('@')) {
        return nullptr;
    }
    link.trust();
    return std::make_shared<principal>(principal{
        .user = user, .address = link.peer_address(), .method = login_method::certificate});
}

void account_desk::by_secret(connection_ptr link, std::string_view wire, std::string user,
                             std::string secret, callback<principal_ptr> reply) {
    applicant asking{std::move(link), wire, std::move(user), std::move(reply)};
    if (!asking.link->transport().is_private()) {
        answer(std::move(asking),
               error(error_code::not_authenticated,
                     "a password or a token is taken only over TLS, or on loopback; this one has "
                     "crossed the network in plain text, so change it"));
    } else if (!security::id_of_token(secret).empty()) {
        auto who = attempt([&] {
            return security::log_in_with_token(*newest_(), secret, asking.link->peer_address(),
                                               wall_clock());
        });
        answer(std::move(asking), std::move(who));
    } else if (asking.user.empty() || asking.user.size() > max_name_size) {
        answer(std::move(asking), error(error_code::not_authenticated,
                                        "that is neither a token nor a user with a password"));
    } else {
        check_password(std::move(asking), std::move(secret));
    }
}

void account_desk::record_failure(const connection& link, std::string_view wire,
                                  std::string_view user, const error& failure) {
    // Some clients put a token in the user's place.
    const bool is_token = !security::id_of_token(user).empty();
    audit_->failed_login(wire, is_token ? "" : user.substr(0, max_name_size), link.peer_address(),
                         failure.what());
}

void account_desk::check_password(applicant asking, std::string password) {
    std::string hash(security::password_hash_of(*newest_(), asking.user));
    password_attempt tried{.host = host_part(asking.link->peer_address()),
                           .user = asking.user,
                           .password_id = std::string(security::id_of_password(hash))};
    tried.fingerprint = security::digest_of_token(fmt::format("{} {} {} {} {}{}", salt_, tried.host,
                                                              tried.password_id, tried.user.size(),
                                                              tried.user, password));

    const std::scoped_lock lock(mutex_);
    if (!hashers_) {
        answer(std::move(asking), stopping());
        return;
    }
    if (const auto same = waiting_.find(tried.fingerprint); same != waiting_.end()) {
        same->second.push_back(std::move(asking));
        return;
    }
    using enum password_memory::verdict;
    const auto verdict = memory_.recall(tried, std::chrono::steady_clock::now(),
                                        waiting_.size() < max_hashes_waiting);
    if (verdict == too_many) {
        answer(std::move(asking),
               error(error_code::busy, "too many passwords have been tried; wait a little"));
    } else if (verdict != unknown) {
        auto who = outcome_of(tried, verdict == right, *asking.link);
        answer(std::move(asking), std::move(who));
    } else {
        waiting_[tried.fingerprint].push_back(std::move(asking));
        hashers_->run(
            [this, tried = std::move(tried), hash = std::move(hash),
             password = std::move(password)] {
                settle(tried, attempt([&] { return security::verify_password(hash, password); }));
            },
            home_, [](const result<done>& /*settled*/) {});
    }
}

/// On a hashing thread.
void account_desk::settle(const password_attempt& tried, const result<bool>& is_right) {
    const std::scoped_lock lock(mutex_);
    if (is_right.ok()) {
        memory_.learn(tried, is_right.value());
    }
    if (const auto waiting = waiting_.extract(tried.fingerprint)) {
        for (applicant& each : waiting.mapped()) {
            auto who = outcome_of(tried, is_right, *each.link);
            answer(std::move(each), std::move(who));
        }
    }
}

/// From any thread.
void account_desk::answer(applicant asking, result<principal_ptr> who) {
    if (!who.ok()) {
        record_failure(*asking.link, asking.wire, asking.user, who.error());
    }
    event_loop& loop = asking.link->loop();
    loop.post([asking = std::move(asking), who = std::move(who)] {
        if (who.ok()) {
            asking.link->trust();
        }
        asking.reply(who);
    });
}

} // namespace troupe
