#include "actors/gateway/gate/client_gate.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <spdlog/spdlog.h>

#include "actors/runtime/host_name.hpp"
#include "actors/runtime/request_budget.hpp"

namespace troupe {

namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t frugal_page_bytes = 256 << 10;
constexpr int sweeps_after_input = 25;

struct totals {
    gate_limits limits;
    std::size_t loops = 1;
    std::atomic<std::size_t> connections = 0;
    std::atomic<std::size_t> held_bytes = 0;
};

/// Lasts as long as its connection, which may send and linger after its session has ended. Times
/// are counted in sweeps.
struct member {
    std::weak_ptr<connection> link;
    std::string host;
    std::uint64_t last_served = 0;
    std::uint64_t last_clear = 0; ///< When it held nothing, or had a request served.
    std::size_t input = 0;
    std::size_t held = 0;
};

} // namespace

/// The connections of one loop. Listeners deal them out in turn, so each loop sees its part of
/// every client's, and makes room only while it has more than its share.
class client_gate::roll : public std::enable_shared_from_this<roll> {
public:
    explicit roll(std::shared_ptr<totals> all) : all_(std::move(all)) {}

    std::shared_ptr<member> enter(const connection_ptr& link) {
        loop_ = &link->loop();
        if (has_too_many()) {
            sweep();
        }
        ++all_->connections;
        members_.push_back(
            std::make_shared<member>(member{link, host_part(link->peer_address()), now_, now_}));
        sweep_seldom();
        return members_.back();
    }

    void note_input(member& from, std::size_t offered, std::size_t consumed) {
        from.input = offered - consumed;
        if (consumed > 0) {
            from.last_served = from.last_clear = now_;
        }
        if (std::exchange(quick_sweeps_left_, sweeps_after_input) == 0) {
            sweep_soon();
        }
    }

private:
    /// The more there are to visit, the longer the rest.
    void sweep_soon() {
        loop_->after(20ms + (3us * members_.size()), [self = shared_from_this()] {
            self->sweep();
            if (--self->quick_sweeps_left_ > 0) {
                self->sweep_soon();
            }
        });
    }

    void sweep_seldom() {
        if (!members_.empty() && !std::exchange(seldom_sweep_due_, true)) {
            loop_->after(1s, [self = shared_from_this()] {
                self->seldom_sweep_due_ = false;
                self->sweep();
                self->sweep_seldom();
            });
        }
    }

    void sweep() {
        ++now_;
        measure();
        if (holds_too_much()) {
            close_furthest_behind();
            measure();
        }
        if (has_too_many()) {
            close_longest_idle();
            measure();
        }
    }

    void measure() {
        all_->connections -=
            std::erase_if(members_, [](const auto& each) { return each->link.expired(); });
        std::size_t held = 0;
        std::size_t largest = 0;
        for (const auto& each : members_) {
            each->held = each->input + each->link.lock()->unsent();
            each->last_clear = each->held == 0 ? now_ : each->last_clear;
            held += each->held;
            largest = std::max(largest, each->held);
        }
        set_held(held - std::min(largest, all_->limits.largest_exchange));
    }

    void set_held(std::size_t bytes) {
        all_->held_bytes += bytes - std::exchange(held_, bytes);
    }

    bool holds_too_much() const {
        const std::size_t limit = all_->limits.held_bytes;
        return all_->held_bytes > limit && held_ > limit / all_->loops;
    }

    bool has_too_many() const {
        const std::size_t limit = all_->limits.connections;
        return all_->connections >= limit && members_.size() > limit / (all_->loops + 1);
    }

    void close_furthest_behind() {
        std::vector<member*> holders;
        for (const auto& each : members_) {
            if (each->held > 0) {
                holders.push_back(each.get());
            }
        }
        std::ranges::sort(holders, {}, &member::last_clear);
        for (member* next : holders) {
            if (!holds_too_much()) {
                break;
            }
            set_held(held_ - std::min(held_, next->held));
            close(*next, fmt::format("unread replies and unfinished requests take over {} MiB, and "
                                     "its own are the oldest",
                                     all_->limits.held_bytes >> 20));
        }
    }

    /// Several at once, so that a flood does not cost a search for each.
    void close_longest_idle() {
        std::unordered_map<std::string_view, std::vector<member*>> by_host;
        for (const auto& each : members_) {
            by_host[each->host].push_back(each.get());
        }
        std::vector<member*>& most = std::ranges::max_element(by_host, {}, [](const auto& host) {
                                         return host.second.size();
                                     })->second;
        std::ranges::sort(most, {}, &member::last_served);
        most.resize(std::min(most.size() / 2, members_.size() / 64) + 1);
        for (member* next : most) {
            close(*next, fmt::format("{} connections are open, its host has the most, and it has "
                                     "been idle longest",
                                     all_->limits.connections));
        }
    }

    void close(member& victim, const std::string& reason) {
        const connection_ptr link = std::exchange(victim.link, {}).lock();
        ++closed_;
        if (const auto now = std::chrono::steady_clock::now(); now >= next_warning_) {
            next_warning_ = now + 1s;
            spdlog::warn("closed the connection from {}: {} ({} closed so far)",
                         link->peer_address(), reason, closed_);
        }
        link->abort(reason);
    }

    std::shared_ptr<totals> all_;
    event_loop* loop_ = nullptr;
    std::vector<std::shared_ptr<member>> members_;
    std::size_t held_ = 0;
    std::uint64_t now_ = 0;
    std::uint64_t closed_ = 0;
    std::chrono::steady_clock::time_point next_warning_;
    int quick_sweeps_left_ = 0;
    bool seldom_sweep_due_ = false;
};

class client_gate::counted_session final : public session {
public:
    counted_session(std::shared_ptr<roll> home, const connection_ptr& link,
                    const session_factory& make_session)
        : roll_(std::move(home)), member_(roll_->enter(link)), inner_(make_session(link)) {}

    std::size_t receive(std::string_view input) override {
        const std::size_t consumed = inner_->receive(input);
        roll_->note_input(*member_, input.size(), consumed);
        return consumed;
    }

    void closed(std::string_view reason) override {
        member_->input = 0;
        inner_->closed(reason);
    }

private:
    std::shared_ptr<roll> roll_;
    std::shared_ptr<member> member_;
    std::shared_ptr<session> inner_;
};

client_gate::client_gate(std::size_t loops, gate_limits limits,
                         std::shared_ptr<const request_budget> budget)
    : budget_(std::move(budget)) {
    const auto all = std::make_shared<totals>();
    all->limits = limits;
    all->loops = loops;
    while (rolls_.size() < loops) {
        rolls_.push_back(std::make_shared<roll>(all));
    }
}

session_factory client_gate::guard(const std::shared_ptr<client_gate>& gate,
                                   session_factory make_session) {
    if (!gate) {
        return make_session;
    }
    return [gate, make_session = std::move(make_session)](const connection_ptr& link) {
        return std::make_shared<counted_session>(gate->rolls_.at(link->loop().index()), link,
                                                 make_session);
    };
}

std::uint64_t client_gate::page_bytes(std::uint64_t asked) const {
    return budget_ && budget_->spent() ? std::min(asked, frugal_page_bytes) : asked;
}

} // namespace troupe
