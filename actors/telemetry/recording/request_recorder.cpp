#include "actors/telemetry/recording/request_recorder.hpp"

#include <memory>
#include <utility>

#include "actors/runtime/cycle_clock.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe::telemetry {

namespace {

operation_kind kind_of(const operation& counted) {
    const auto* change = std::get_if<write>(&counted);
    if (change == nullptr) {
        return operation_kind::get;
    }
    return change->conditions.empty() && !change->mutations.empty()
               ? static_cast<operation_kind>(change->mutations.front().kind)
               : operation_kind::conditional;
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
    flight<Reply>& next = pool.idle != nullptr ? *pool.idle : pool.all.emplace_back();
    pool.idle = next.next_idle;
    next.started = read_cycles();
    next.region = request.region;
    next.principal = request.principal;
    next.row_size = row.copy(next.row.data(), next.row.size());
    // An idle flight's callback is empty. Building in place costs half of an assignment.
    std::construct_at(&next.reply, std::move(reply));
    std::destroy_at(&reply);
    std::construct_at(&reply, [this, &next](result<Reply>&& outcome) {
        count(next, outcome);
        const callback<Reply> caller = std::move(next.reply);
        next.next_idle = std::exchange(std::get<flights<Reply>>(flights_).idle, &next);
        caller(std::move(outcome));
    });
    return next;
}

template <class Reply>
void request_recorder::count(const request_notes& notes, const result<Reply>& outcome) {
    const auto microseconds = static_cast<std::int64_t>(
        static_cast<double>(cycles_since(notes.started)) * microseconds_per_cycle_);
    const error* failure = nullptr;
    std::size_t position = 0;
    const auto count_run = [&](run counted) {
        operation_tally& tally = recorded_.operations[raw(counted.kind)];
        tally.latency.add(microseconds, counted.count);
        if (!outcome.ok()) [[unlikely]] {
            failure = &outcome.error();
            tally.count_failure(*failure, counted.count);
        } else if constexpr (std::is_same_v<Reply, batch_reply>) {
            for (const std::size_t end = position + counted.count; position < end; ++position) {
                if (const auto& each = outcome.value()[position]; !each.ok()) [[unlikely]] {
                    failure = &each.error();
                    tally.count_failure(*failure);
                }
            }
        } else if constexpr (std::is_same_v<Reply, scan_page>) {
            if (const row_list& rows = outcome.value().rows; !rows.empty()) {
                sampler_.pass(1, [&](std::size_t /*index*/) {
                    sampler_.add(notes.region, rows.begin()->key, false);
                });
            }
        }
    };
    std::ranges::for_each(notes.earlier, count_run);
    count_run(notes.last);
    if (std::cmp_greater_equal(microseconds, slow_threshold_)) [[unlikely]] {
        note_slow(notes, microseconds, failure);
    }
}

[[gnu::noinline]] void request_recorder::note_slow(const request_notes& notes,
                                                   std::uint64_t microseconds,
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
    std::uint64_t operations = notes.last.count;
    for (const run& each : notes.earlier) {
        operations += each.count;
    }
    slowest.push_back({.ended = wall_clock(),
                       .microseconds = microseconds,
                       .kind = (notes.earlier.empty() ? notes.last : notes.earlier.front()).kind,
                       .operations = operations,
                       .region = notes.region,
                       .row = {notes.row.data(), notes.row_size},
                       .client = notes.principal ? notes.principal->address : "",
                       .failure = failure != nullptr ? failure->what() : ""});
}

void request_recorder::watch(const batch_request& request, callback<batch_reply>& reply) {
    const std::vector<operation>& operations = request.operations;
    if (operations.empty()) {
        return;
    }
    auto& under_way = depart(request, row_of(operations.front()), reply);
    under_way.earlier.clear();
    run current{kind_of(operations.front()), 1};
    for (auto next = operations.begin() + 1; next != operations.end(); ++next, ++current.count) {
        if (const operation_kind kind = kind_of(*next); kind != current.kind) {
            under_way.earlier.push_back(std::exchange(current, {kind, 0}));
        }
    }
    under_way.last = current;
    sampler_.pass(operations.size(), [&](std::size_t index) {
        sampler_.add(request.region, row_of(operations[index]),
                     std::holds_alternative<write>(operations[index]));
    });
}

void request_recorder::watch(const scan_request& request, callback<scan_page>& reply) {
    auto& under_way =
        depart(request, request.open ? request.open->start : std::string_view(), reply);
    under_way.last = {operation_kind::scan, 1};
}

void request_recorder::watch(const aggregate_request& request, callback<aggregate_totals>& reply) {
    auto& under_way = depart(request, request.aggregate->scan.start, reply);
    under_way.last = {operation_kind::aggregate, 1};
}

recorded_requests request_recorder::take() {
    std::apply([](auto&... each) { (release_if_idle(each), ...); }, flights_);
    recorded_.keys = sampler_.take();
    return std::exchange(recorded_, {});
}

} // namespace troupe::telemetry
