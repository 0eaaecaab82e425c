#include "tests/simulation/harness/history.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "protocol/model/ids.hpp"

namespace troupe::simulation {

namespace {

using verb = observation::verb;

/// The row's number after the operation; nothing if it cannot have met `state`.
std::optional<std::int64_t> effect(const observation& next, std::int64_t state) {
    const std::array fits{state == next.value, true, state == next.expected, state != next.expected,
                          state == next.value - 1};
    if (!fits.at(raw(next.kind))) {
        return std::nullopt;
    }
    return next.kind == verb::mismatch ? state : next.value;
}

bool only_reads(const observation& seen) {
    return seen.kind == verb::get || seen.kind == verb::mismatch;
}

/// Wing and Gong's search. A write in doubt that nobody saw is tried only just before an operation
/// that needs it.
class search {
public:
    explicit search(std::vector<observation> history)
        : history_(std::move(history)), taken_(history_.size()) {}

    bool succeeds_from(std::int64_t state, std::size_t depth) {
        const std::vector<std::size_t> open = candidates();
        if (std::ranges::none_of(open,
                                 [this](auto each) { return history_[each].ended.has_value(); })) {
            return true;
        }
        if (depth >= furthest_) {
            furthest_ = depth;
            stuck_at_ = {state, open};
        }
        if (dead_ends_.contains({taken_, state})) {
            return false;
        }
        // A read that fits may as well go now.
        const auto read = std::ranges::find_if(open, [&](std::size_t each) {
            return only_reads(history_[each]) && effect(history_[each], state);
        });
        const bool found = read != open.end() ? succeeds_with(*read, state, depth)
                                              : std::ranges::any_of(open, [&](std::size_t each) {
                                                    return is_worth_trying(each, open, state) &&
                                                           succeeds_with(each, state, depth);
                                                });
        if (!found) {
            dead_ends_.emplace(taken_, state);
        }
        return found;
    }

    std::string explanation() const {
        std::string text =
            fmt::format("with {} in the row, none of these can be next:", stuck_at_.first);
        for (const std::size_t index : stuck_at_.second) {
            text += fmt::format(" [{}]", describe(history_[index]));
        }
        return text;
    }

private:
    /// Those that began before any that is left had ended.
    std::vector<std::size_t> candidates() const {
        std::vector<std::size_t> open;
        span horizon = span::max();
        for (std::size_t index = 0; index < history_.size() && history_[index].begun <= horizon;
             ++index) {
            if (!taken_[index]) {
                open.push_back(index);
                horizon = std::min(horizon, history_[index].ended.value_or(span::max()));
            }
        }
        return open;
    }

    bool is_worth_trying(std::size_t index, const std::vector<std::size_t>& open,
                         std::int64_t state) const {
        const observation& next = history_[index];
        const std::optional<std::int64_t> after = effect(next, state);
        if (!after || next.ended) {
            return after.has_value();
        }
        const auto is_earlier_twin = [&](std::size_t each) {
            const observation& other = history_[each];
            return each < index && !other.ended && other.kind == next.kind &&
                   other.expected == next.expected && (other.value == 0) == (next.value == 0);
        };
        const auto needs_it = [&](std::size_t each) {
            return only_reads(history_[each]) && effect(history_[each], *after);
        };
        return std::ranges::none_of(open, is_earlier_twin) && std::ranges::any_of(open, needs_it);
    }

    bool succeeds_with(std::size_t index, std::int64_t state, std::size_t depth) {
        taken_[index] = true;
        const bool found = succeeds_from(*effect(history_[index], state), depth + 1);
        taken_[index] = false;
        return found;
    }

    std::vector<observation> history_;
    std::vector<bool> taken_;
    std::set<std::pair<std::vector<bool>, std::int64_t>> dead_ends_;
    std::size_t furthest_ = 0;
    std::pair<std::int64_t, std::vector<std::size_t>> stuck_at_;
};

/// A write in doubt whose number a get has found took effect before that get ended.
void resolve_doubts(std::vector<observation>& history) {
    for (observation& doubted : history) {
        if (doubted.ended || doubted.value == 0) {
            continue;
        }
        for (const observation& seen : history) {
            if (seen.kind == verb::get && seen.value == doubted.value &&
                seen.ended >= doubted.begun) {
                doubted.ended = std::min(doubted.ended.value_or(span::max()), *seen.ended);
            }
        }
    }
}

} // namespace

std::string describe(const observation& seen) {
    constexpr std::array verbs{"get", "put", "swap", "mismatch", "increment"};
    const auto seconds = [](span at) {
        return fmt::format("{:.6f}", std::chrono::duration<double>(at).count());
    };
    return fmt::format("{} {}{} from {} to {}", verbs.at(raw(seen.kind)), seen.value,
                       seen.expected == 0 ? "" : fmt::format(" for {}", seen.expected),
                       seconds(seen.begun), seen.ended ? seconds(*seen.ended) : "any time");
}

std::optional<std::string> find_anomaly(std::vector<observation> history) {
    resolve_doubts(history);
    std::ranges::sort(history, {}, &observation::begun);
    search orders(std::move(history));
    return orders.succeeds_from(0, 0) ? std::nullopt : std::optional(orders.explanation());
}

} // namespace troupe::simulation
