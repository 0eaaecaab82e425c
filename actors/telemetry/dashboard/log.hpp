// The process's log: one line an event on standard error, as text or as JSON.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "actors/telemetry/history/events.hpp"

namespace troupe::telemetry {

enum class log_format : std::uint8_t { text, json };

/// With its line feed. Bytes other than printable ASCII become `\xNN`, so nothing
/// in a message can forge a line or break the JSON.
std::string log_line(log_format format, std::chrono::system_clock::time_point time,
                     std::string_view level, std::string_view message);

/// The latest warnings and errors, on their way to the dashboard. Thread-safe.
class warning_queue {
public:
    void add(event warning);
    std::deque<event> take();

private:
    std::mutex mutex_;
    std::deque<event> warnings_;
};

/// Makes it spdlog's default. Call it before any thread logs.
std::shared_ptr<warning_queue> start_log(log_format format);

} // namespace troupe::telemetry
