#include "persistence/read/filter/filter_work.hpp"

#include <algorithm>
#include <ctime>
#include <utility>
#include <variant>

#include <fmt/core.h>

#include "protocol/model/error.hpp"

namespace troupe::filtering {
namespace {

work_limit*& innermost() {
    thread_local work_limit* limit = nullptr;
    return limit;
}

std::chrono::nanoseconds read_clock(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

bool is_pattern(comparator_kind kind) {
    return kind == comparator_kind::regex || kind == comparator_kind::substring;
}

void weigh(const filter& weighed, int depth, filter_weight& total) {
    ++total.parts;
    const auto weigh_rule = [&](const auto& rule) {
        if constexpr (requires { rule.members; }) {
            check_filter_nesting(depth + 1);
            for (const filter& member : rule.members) {
                weigh(member, depth + 1, total);
            }
        } else if constexpr (requires { rule.inner; }) {
            check_filter_nesting(depth + 1);
            if (rule.inner) {
                weigh(*rule.inner, depth + 1, total);
            }
        } else if constexpr (requires { rule.test.comparator; }) {
            total.patterns += is_pattern(rule.test.comparator.kind) ? 1 : 0;
        } else if constexpr (requires { rule.test->comparator; }) {
            total.patterns += rule.test && is_pattern(rule.test->comparator.kind) ? 1 : 0;
        } else if constexpr (requires { rule.terms; }) {
            total.parts += rule.terms.size();
        } else if constexpr (requires { rule.keys; }) {
            total.parts += rule.keys.size();
        }
    };
    std::visit(weigh_rule, weighed.rule);
}

} // namespace

// The thread's clock costs a system call, so it is read only when the coarse one has moved.
std::chrono::nanoseconds processor_meter::used() {
    const std::chrono::nanoseconds tick = read_clock(CLOCK_MONOTONIC_COARSE);
    const std::chrono::nanoseconds before = std::exchange(last_tick_, tick);
    if (before.count() != 0 && before != tick) {
        const std::chrono::nanoseconds now = read_clock(CLOCK_THREAD_CPUTIME_ID);
        start_ = start_.count() == 0 ? now : start_;
        used_ = now - start_;
    }
    return used_;
}

work_limit::work_limit() : outer_(std::exchange(innermost(), this)) {}

work_limit::~work_limit() {
    innermost() = outer_;
}

work_limit* work_limit::current() {
    return innermost();
}

void work_limit::check() {
    if (spent()) {
        throw error(error_code::too_large,
                    fmt::format("the filter took over {} seconds of processor time at a stretch; "
                                "simplify it or its regular expressions, or use a scan",
                                allowance.count()));
    }
}

filter_weight::filter_weight(const filter& weighed) {
    weigh(weighed, 0, *this);
}

std::uint64_t filter_weight::cells_at_a_time() const {
    constexpr std::size_t steps = 1 << 16;
    constexpr std::size_t steps_of_a_pattern = steps / 8;
    return std::max<std::size_t>(1, steps / (parts + (patterns * steps_of_a_pattern)));
}

} // namespace troupe::filtering
