#include "actors/login/password_memory.hpp"

#include <cstddef>

#include "actors/security/secrets.hpp"

namespace troupe {

namespace {

constexpr std::size_t max_entries = 10'000;

/// What is forgotten is hashed again.
template <class Table>
void make_room(Table& table) {
    if (table.size() >= max_entries) {
        table.clear();
    }
}

} // namespace

password_memory::verdict password_memory::recall(const password_attempt& tried, time_point now,
                                                 bool may_hash) {
    const auto found = successes_.find({tried.host, tried.user});
    last_success* known =
        found != successes_.end() && found->second.password_id == tried.password_id ? &found->second
                                                                                    : nullptr;
    if (known != nullptr && known->guesses.is_spent(now)) {
        return verdict::too_many;
    }
    if (known != nullptr && security::same_secret(known->fingerprint, tried.fingerprint)) {
        return verdict::right;
    }
    if (failures_.contains(tried.fingerprint)) {
        return verdict::wrong;
    }
    if (known != nullptr) {
        known->guesses.spend(now);
    }
    if (!may_hash) {
        return verdict::too_many;
    }
    // One that is whole again is as good as none. Few are not, since hashes are few.
    if (!hosts_.contains(tried.host)) {
        std::erase_if(hosts_, [&](const auto& each) { return each.second.is_whole(now); });
    }
    allowance& host = hosts_[tried.host];
    if (host.is_spent(now)) {
        return verdict::too_many;
    }
    host.spend(now);
    return verdict::unknown;
}

void password_memory::learn(const password_attempt& tried, bool is_right) {
    if (!is_right) {
        make_room(failures_);
        failures_.insert(tried.fingerprint);
        return;
    }
    make_room(successes_);
    successes_[{tried.host, tried.user}] = {tried.fingerprint, tried.password_id};
    if (const auto host = hosts_.find(tried.host); host != hosts_.end()) {
        host->second.refund();
    }
}

} // namespace troupe
