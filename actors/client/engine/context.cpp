#include "actors/client/engine/context.hpp"

#include <fmt/core.h>

namespace troupe::engine {

context::context(event_loop& home, channel& to_node, std::chrono::milliseconds request_timeout)
    : loop(home), timeout(request_timeout), node(to_node), tables(node), deadlines(home, timeout),
      retries(home) {}

bool context::worth_retrying(const error& failure) const {
    const remedy next = failure.remedy();
    return !node.closed() && (next == remedy::refresh_routing || next == remedy::back_off ||
                              next == remedy::outcome_unknown);
}

error context::timed_out(const std::optional<error>& last_failure) const {
    return {error_code::timed_out,
            fmt::format("no answer within {} ms, so a write may or may not be applied; {}",
                        timeout.count(),
                        last_failure ? last_failure->what() : "check the node's load and its log")};
}

void context::close() {
    node.close();
    retries.cut_short();
}

bool failure_streak::retry(context& shared, task again) {
    if (failures_ == 0) {
        began_ = clock::now();
    } else if (clock::now() - began_ >= shared.timeout) {
        return false;
    }
    shared.retries.pause(failures_++, std::move(again));
    return true;
}

} // namespace troupe::engine
