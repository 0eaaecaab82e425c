// What one node's telemetry tells another's.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "actors/telemetry/history/events.hpp"
#include "actors/telemetry/history/history.hpp"
#include "actors/telemetry/history/peer_progress.hpp"
#include "actors/telemetry/recording/request_recorder.hpp"

namespace troupe::telemetry {

/// For each span, the start of the first step that the asker lacks.
using question = std::array<stamp, spans.size()>;

/// The latest of each, oldest first.
struct notices {
    std::deque<event> changes;
    std::deque<event> warnings;
    std::deque<slow_request> slow;
};

struct report {
    stamp started{};
    question next{}; ///< What to ask next time.
    history steps;   ///< Those that were asked for and are complete.
    telemetry::notices notices;
    std::vector<peer_progress> peers{};
};

std::string encode(const question& asked);
std::string encode(const report& told);

// These throw `error` if the bytes are malformed.
question decode_question(std::string_view bytes);
report decode_report(std::string_view bytes);

} // namespace troupe::telemetry
