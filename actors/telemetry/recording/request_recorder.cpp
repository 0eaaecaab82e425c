// The usual request's path is flattened into a few functions, and all that is rare is kept out.
#include "actors/telemetry/recording/request_recorder.hpp"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

#include "actors/runtime/cycle_clock.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe::telemetry {

namespace {

constexpr std::int64_t every_one = std::numeric_limits<std::int64_t>::max();

operation_kind kind_of(const operation& counted) {
    const auto* change = std::get_if<write>(&counted);
    if (change == nullptr) {
        return operation_kind::get;
    }
    return change->conditions.empty() && !change->mutations.empty()
               ? static_cast<operation_kind>(change->mutations.front().kind)
               : operation_kind::conditional;
}

template <class Reply>
bool all_went_well(const result<Reply>& outcome) {
    if constexpr (std::is_same_v<Reply, batch_reply>) {
        return outcome.ok() &&
               std::ranges::all_of(outcome.value(), [](const auto& each) { return each.ok(); });
    } else {
        return outcome.ok();
    }
}

template <class Flights>
[[gnu::noinline]] auto& grow(Flights& all) {
    return all.emplace_back();
}

[[gnu::noinline]] void assign(principal_ptr& to, const principal_ptr& from) {
    to = from;
}

/// Gives back the memory of a burst, once nothing is under way.
template <class Flights>
void release_if_idle(Flights& flights) {
    constexpr std::size_t always_kept = 1024;
    if (flights.all.size() > always_kept &&
        std::ranges::none_of(flights.all, [](const auto& each) { return each.reply != nullptr; })) {
        flights = {};
    }
}

} // namespace

void request_recorder::calibrate(double microseconds_per_cycle,
                                 std::chrono::microseconds slow_threshold) {
    microseconds_per_cycle_ = microseconds_per_cycle;
    slow_threshold_ = slow_threshold.count();
}

template <class Reply, class Request>
auto request_recorder::depart(const Request& request, std::string_view row, callback<Reply>& reply)
    -> flight<Reply>& {
    auto& pool = std::get<flights<Reply>>(flights_);
    flight<Reply>& next = pool.idle != nullptr ? *pool.idle : grow(pool.all);
    pool.idle = next.next_idle;
    next.started = read_cycles();
    next.region = request.region;
    if (next.principal != request.principal) {
        assign(next.principal, request.principal);
    }
    next.row_size = row.copy(next.row.data(), next.row.size());
    // Both callbacks are empty when they are built over, which costs half of an assignment.
    std::construct_at(&next.reply, std::move(reply));
    std::destroy_at(&reply);
    std::construct_at(&reply,
                      [this, &next](result<Reply>&& outcome) { arrive(next, std::move(outcome)); });
    return next;
}

template <class Reply>
[[gnu::flatten]] void request_recorder::arrive(flight<Reply>& under_way, result<Reply>&& outcome) {
    const auto microseconds = static_cast<std::uint64_t>(static_cast<std::int64_t>(
        static_cast<double>(cycles_since(under_way.started)) * microseconds_per_cycle_));
    if (microseconds < slow_threshold_ && under_way.later.empty() && all_went_well(outcome)) {
        const run only = under_way.first;
        recorded_.operations[raw(only.kind)].latency.add(microseconds, only.count);
        if (only.kind == operation_kind::get && only.count == 1) {
            last_lone_get_ = microseconds;
        }
    } else {
        count_in_full(under_way, microseconds, outcome);
    }
    if constexpr (std::is_same_v<Reply, scan_page>) {
        if (outcome.ok() && !outcome.value().rows.empty()) {
            sampler_.pass(1, [&](std::size_t /*index*/) {
                sampler_.add(under_way.region, outcome.value().rows.begin()->key, false);
            });
        }
    }
    under_way.reply(std::move(outcome));
    under_way.reply = nullptr;
    under_way.next_idle = std::exchange(std::get<flights<Reply>>(flights_).idle, &under_way);
}

template <class Reply>
[[gnu::noinline]] void request_recorder::count_in_full(request_notes& notes,
                                                       std::uint64_t microseconds,
                                                       const result<Reply>& outcome) {
    const error* failure = nullptr;
    std::size_t position = 0;
    const auto count_run = [&](run counted) {
        operation_tally& tally = recorded_.operations[raw(counted.kind)];
        tally.latency.add(microseconds, counted.count);
        if (!outcome.ok()) {
            failure = &outcome.error();
            tally.count_failure(*failure, counted.count);
        } else if constexpr (std::is_same_v<Reply, batch_reply>) {
            for (const std::size_t end = position + counted.count; position < end; ++position) {
                if (const auto& each = outcome.value()[position]; !each.ok()) {
                    failure = &each.error();
                    tally.count_failure(*failure);
                }
            }
        }
    };
    count_run(notes.first);
    std::ranges::for_each(notes.later, count_run);
    if (microseconds >= slow_threshold_) {
        note_slow(notes, microseconds, failure);
    }
    if (microseconds >= slow_threshold_ || failure != nullptr) {
        troubled_ = true;
        lone_gets_to_follow_ = every_one;
    }
    notes.later.clear();
}

void request_recorder::note_slow(const request_notes& notes, std::uint64_t microseconds,
                                 const error* failure) {
    ++recorded_.slow;
    std::vector<slow_request>& slowest = recorded_.slowest;
    if (slowest.size() == slowest_kept) {
        const auto least = std::ranges::min_element(slowest, {}, &slow_request::microseconds);
        if (least->microseconds >= microseconds) {
            return;
        }
        slowest.erase(least);
    }
    std::uint64_t operations = notes.first.count;
    for (const run& each : notes.later) {
        operations += each.count;
    }
    slowest.push_back({.ended = wall_clock(),
                       .microseconds = microseconds,
                       .kind = notes.first.kind,
                       .operations = operations,
                       .region = notes.region,
                       .row = {notes.row.data(), notes.row_size},
                       .client = notes.principal ? notes.principal->address : "",
                       .failure = failure != nullptr ? failure->what() : ""});
}

[[gnu::noinline]] void request_recorder::note_runs(request_notes& notes,
                                                   const std::vector<operation>& operations) {
    run* current = &notes.first;
    for (const operation& next : std::span(operations).subspan(1)) {
        if (const operation_kind kind = kind_of(next); kind != current->kind) {
            current = &notes.later.emplace_back(kind, 0);
        }
        ++current->count;
    }
}

[[gnu::noinline]] void request_recorder::sample(const batch_request& request) {
    sampler_.pass(request.operations.size(), [&](std::size_t index) {
        const operation& chosen = request.operations[index];
        sampler_.add(request.region, row_of(chosen), std::holds_alternative<write>(chosen));
    });
}

[[gnu::flatten, gnu::noinline]] void request_recorder::follow(const batch_request& request,
                                                              callback<batch_reply>& reply) {
    const std::vector<operation>& operations = request.operations;
    auto& under_way = depart(request, row_of(operations.front()), reply);
    under_way.first = {kind_of(operations.front()), 1};
    if (operations.size() > 1) {
        note_runs(under_way, operations);
    }
}

bool request_recorder::spares_lone_get() {
    constexpr std::int64_t period = 4;
    if (--lone_gets_to_follow_ == -period) {
        lone_gets_to_follow_ = 0;
    }
    return lone_gets_to_follow_ < 0;
}

[[gnu::flatten]] void request_recorder::watch(const batch_request& request,
                                              callback<batch_reply>& reply) {
    const std::size_t count = request.operations.size();
    if (!sampler_.skip(count)) {
        sample(request);
    }
    if (count == 1 && std::holds_alternative<get>(request.operations[0]) && spares_lone_get()) {
        recorded_.operations[raw(operation_kind::get)].latency.add(last_lone_get_);
    } else if (count > 0) {
        follow(request, reply);
    }
}

void request_recorder::watch(const scan_request& request, callback<scan_page>& reply) {
    auto& under_way =
        depart(request, request.open ? request.open->start : std::string_view(), reply);
    under_way.first = {operation_kind::scan, 1};
}

void request_recorder::watch(const aggregate_request& request, callback<aggregate_totals>& reply) {
    auto& under_way = depart(request, request.aggregate->scan.start, reply);
    under_way.first = {operation_kind::aggregate, 1};
}

recorded_requests request_recorder::take() {
    std::apply([](auto&... each) { (release_if_idle(each), ...); }, flights_);
    lone_gets_to_follow_ = std::exchange(troubled_, false) ? every_one : lone_gets_always_followed;
    recorded_.keys = sampler_.take();
    return std::exchange(recorded_, {});
}

} // namespace troupe::telemetry
