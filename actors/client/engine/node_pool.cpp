#include "actors/client/engine/node_pool.hpp"

#include <algorithm>
#include <memory>
#include <set>

#include <fmt/core.h>

namespace troupe::engine {

namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds max_greeting_timeout = 10s;
constexpr std::chrono::milliseconds max_patience = 24h;
constexpr std::chrono::milliseconds members_interval = 1s;

/// So many nodes are dialled before any request needs them. Others are when one does.
constexpr std::size_t max_dials_at_once = 8;

} // namespace

std::vector<std::string> seed_addresses(std::string_view list) {
    std::vector<std::string> seeds;
    for (std::size_t start = 0; start <= list.size();) {
        const std::size_t end = std::min(list.find(',', start), list.size());
        std::string_view address = list.substr(start, end - start);
        address.remove_prefix(std::min(address.find_first_not_of(' '), address.size()));
        parse_address(address, native::default_port);
        seeds.emplace_back(address);
        start = end + 1;
    }
    return seeds;
}

node_pool::node_pool(event_loop& loop, const client_options& options, link_security security)
    : loop_(loop), security_(std::move(security)),
      greeting_timeout_(std::min(options.timeout, max_greeting_timeout)),
      tick_(std::max(std::min(options.patience, max_patience) / watched_link::ticks_of_patience,
                     1ms)) {
    for (const std::string& address : seed_addresses(options.address)) {
        link_at(address);
    }
    seeds_ = links_.size();
    learn({});
}

node_pool::link_number node_pool::link_at(const std::string& address) {
    if (const auto known = by_address_.find(address); known != by_address_.end()) {
        return known->second;
    }
    const link_number number = links_.size();
    links_.emplace_back(
        loop_, address, security_, greeting_timeout_,
        node_link::hooks{.greeted = [this](const native::welcome& greeting) { greeted(greeting); },
                         .lost = [this, number] { distrust(number); }});
    by_address_.emplace(address, number);
    return number;
}

void node_pool::open(callback<done> reply) {
    struct opening {
        callback<done> reply;
        std::size_t unanswered;
        std::optional<error> failure{};
    };
    const auto shared = std::make_shared<opening>(opening{std::move(reply), seeds_});
    const callback<native::welcome> take = [this, shared](const result<native::welcome>& answer) {
        const bool is_last = --shared->unanswered == 0;
        if (shared->reply && answer.ok()) {
            learn(answer.value().members);
            dial_some();
            std::exchange(shared->reply, nullptr)(done{});
        } else if (shared->reply) {
            // A node that refuses us tells more than one that is down.
            if (!shared->failure || shared->failure->code() != error_code::not_authenticated) {
                shared->failure = answer.error();
            }
            if (is_last) {
                std::exchange(shared->reply, nullptr)(*shared->failure);
            }
        }
    };
    for (link_number seed = 0; seed < seeds_; ++seed) {
        exchange(seed, native::inquiry{.wants_members = true}, take);
    }
    // A node may greet us and then freeze.
    loop_.after(greeting_timeout_, [this, shared] {
        for (link_number seed = 0; shared->reply && seed < seeds_; ++seed) {
            if (links_[seed].link().ready()) {
                links_[seed].abandon();
            }
        }
    });
}

/// From behind NAT, a member's address may lead to a stranger, whose region ids mean other data.
void node_pool::greeted(const native::welcome& greeting) {
    if (links_.size() > 1 && !cluster_id_.empty() && greeting.cluster_id != cluster_id_) {
        throw error(error_code::unavailable,
                    fmt::format("it belongs to the cluster {}, and this client to {}",
                                quote(greeting.cluster_id), quote(cluster_id_)));
    }
    cluster_id_ = greeting.cluster_id;
    limits_ = greeting.limits;
}

void node_pool::ask_for_members() {
    const auto now = std::chrono::steady_clock::now();
    if (now < members_due_) {
        return;
    }
    members_due_ = now + members_interval;
    exchange(any_link(), native::inquiry{.wants_members = true},
             callback<native::welcome>([this](const result<native::welcome>& answer) {
                 if (answer.ok()) {
                     learn(answer.value().members);
                 }
             }));
}

void node_pool::learn(const std::vector<native::member>& members) {
    members_.clear();
    std::set<link_number> wanted;
    for (link_number seed = 0; seed < seeds_; ++seed) {
        wanted.insert(seed);
    }
    for (const native::member& each : members) {
        // A node whose address makes no sense is reached through the others.
        if (const auto number = attempt([&] { return link_at(each.address); }); number.ok()) {
            members_[each.node] = number.value();
            wanted.insert(number.value());
        }
    }
    std::erase_if(preferred_, [&](link_number number) { return wanted.erase(number) == 0; });
    preferred_.insert(preferred_.end(), wanted.begin(), wanted.end());
}

std::optional<node_pool::link_number> node_pool::link_to(node_id node) {
    const auto leads_there = [&](link_number number) {
        return links_[number].responsive() && links_[number].link().node() == node;
    };
    for (link_number seed = 0; seed < seeds_; ++seed) {
        if (leads_there(seed)) {
            return seed;
        }
    }
    const auto member = members_.find(node);
    if (member != members_.end()) {
        if (leads_there(member->second)) {
            return member->second;
        }
        links_[member->second].dial();
    }
    ask_for_members();
    return std::nullopt;
}

node_pool::link_number node_pool::any_link() {
    if (links_.size() == 1) {
        return 0;
    }
    const auto is_suitable = [&](link_number each) {
        return links_[each].responsive() && !shunned_.contains(each);
    };
    if (!shunned_.empty() && std::ranges::none_of(preferred_, is_suitable)) {
        shunned_.clear();
        dial_some();
    }
    auto found = std::ranges::find_if(preferred_, is_suitable);
    if (found == preferred_.end()) {
        dial_some();
        found = std::ranges::find_if(preferred_,
                                     [&](link_number each) { return links_[each].link().ready(); });
    }
    if (found != preferred_.end()) {
        std::rotate(preferred_.begin(), found, std::next(found));
    }
    return preferred_.front();
}

void node_pool::distrust(link_number number) {
    if (const auto found = std::ranges::find(preferred_, number); found != preferred_.end()) {
        std::rotate(found, std::next(found), preferred_.end());
    }
}

void node_pool::shun(link_number number) {
    distrust(number);
    shunned_.insert(number);
}

/// The seeds come first, since they may be all that this client can reach.
void node_pool::dial_some() {
    std::size_t dialled = 0;
    for (link_number seed = 0; seed < seeds_; ++seed) {
        dialled += links_[seed].dial() ? 1 : 0;
    }
    for (const link_number number : preferred_) {
        dialled += dialled < max_dials_at_once && links_[number].dial() ? 1 : 0;
    }
}

void node_pool::watch() {
    if (links_.size() > 1 && !closed_ && !std::exchange(watching_, true)) {
        loop_.after(tick_, [this] { tick(); });
    }
}

void node_pool::tick() {
    watching_ = false;
    std::ranges::for_each(links_, &watched_link::tick);
    if (std::ranges::any_of(links_, &watched_link::responsive)) {
        for (watched_link& each : links_) {
            if (each.silent()) {
                each.abandon();
            }
        }
    } else if (std::ranges::any_of(links_, &watched_link::suspect)) {
        dial_some();
    }
    if (std::ranges::any_of(
            links_, [](const watched_link& each) { return each.link().awaits_replies(); })) {
        watch();
    }
}

void node_pool::close() {
    closed_ = true;
    std::ranges::for_each(links_, &watched_link::close);
}

} // namespace troupe::engine
