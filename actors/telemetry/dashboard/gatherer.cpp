#include "actors/telemetry/dashboard/gatherer.hpp"

#include "protocol/model/wall_clock.hpp"

namespace troupe::telemetry {

using namespace std::chrono_literals;

namespace {

constexpr auto fresh_for = 1s;
constexpr auto patience = 400ms;
constexpr auto statuses_kept_for = 30s;

} // namespace

void gatherer::when_fresh(task work) {
    if (waiting_.empty() && round_ > 0 &&
        std::chrono::steady_clock::now() - round_started_ < fresh_for) {
        work();
        return;
    }
    waiting_.push_back(std::move(work));
    if (waiting_.size() == 1) {
        start_round();
    }
}

void gatherer::start_round() {
    round_started_ = std::chrono::steady_clock::now();
    gathered_at_ = wall_clock();
    picture_.follow(view_);
    for (const node_id node : members(view_)) {
        if (!view_.silent.contains(node)) {
            ask(node, node_call::read_telemetry{encode(picture_.nodes[node].next)});
            ask(node, node_call::read_status{});
        }
    }
    home_->after(awaited_.empty() ? 0ms : patience, [this, round = ++round_] {
        if (round == round_) {
            end_round();
        }
    });
}

void gatherer::ask(node_id node, node_request request) {
    const call_key call{node, request.index()};
    if (!unanswered_.insert(call).second) {
        return;
    }
    awaited_.insert(call);
    // Only the home loop may touch this object, which may be gone by the time of the answer.
    callback<node_reply> bring_home = [this, home = home_, call](result<node_reply> reply) {
        home->post(
            [this, call, reply = std::move(reply)]() mutable { receive(call, std::move(reply)); });
    };
    node_.loops().loop(0).post([&probe = node_, node, request = std::move(request), bring_home] {
        probe.call(node, request, bring_home);
    });
}

/// A node that fails to answer, or answers nonsense, is shown as it was last seen.
void gatherer::receive(call_key call, result<node_reply> reply) {
    node_reply answer = reply.ok() ? std::move(reply).value() : node_reply();
    if (auto* status = std::get_if<node_status>(&answer)) {
        picture_.take(call.first, std::move(*status), std::chrono::steady_clock::now());
    } else if (const auto* bytes = std::get_if<std::optional<std::string>>(&answer)) {
        if (auto told = attempt([&] { return decode_report(bytes->value_or("")); }); told.ok()) {
            picture_.take(call.first, std::move(told).value());
        }
    }
    unanswered_.erase(call);
    if (awaited_.erase(call) > 0 && awaited_.empty()) {
        end_round();
    }
}

void gatherer::end_round() {
    awaited_.clear();
    for (const task& work : std::exchange(waiting_, {})) {
        work();
    }
}

void gatherer::tidy() {
    picture_.merged.trim(wall_clock());
    if (std::chrono::steady_clock::now() - round_started_ > statuses_kept_for) {
        picture_.forget_statuses();
    }
}

void gatherer::abandon() {
    waiting_.clear();
}

} // namespace troupe::telemetry
