#include "actors/telemetry/dashboard/log.hpp"

#include <cstdio>
#include <utility>

#include <absl/time/time.h>
#include <boost/json/serialize.hpp>
#include <fmt/core.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include "actors/telemetry/history/node_record.hpp"

namespace troupe::telemetry {

namespace {

/// Unlike `printable`, it leaves backslashes alone: messages quote keys that are already escaped.
std::string one_line(std::string_view message) {
    std::string line;
    for (const char byte : message) {
        line += byte == '\\' ? "\\" : printable({&byte, 1});
    }
    return line;
}

class line_sink final : public spdlog::sinks::base_sink<std::mutex> {
public:
    line_sink(log_format format, std::shared_ptr<warning_queue> warnings)
        : format_(format), warnings_(std::move(warnings)) {}

private:
    void sink_it_(const spdlog::details::log_msg& logged) override {
        const auto name = spdlog::level::to_string_view(logged.level);
        const std::string level(name.data(), name.size());
        const std::string_view message(logged.payload.data(), logged.payload.size());
        std::fputs(log_line(format_, logged.time, level, message).c_str(), stderr);
        if (logged.level >= spdlog::level::warn) {
            const stamp at{absl::ToUnixMillis(absl::FromChrono(logged.time))};
            warnings_->add({at, level, one_line(message)});
        }
    }

    /// Standard error has no buffer.
    void flush_() override {}

    log_format format_;
    std::shared_ptr<warning_queue> warnings_;
};

} // namespace

std::string log_line(log_format format, std::chrono::system_clock::time_point time,
                     std::string_view level, std::string_view message) {
    const std::string when =
        absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromChrono(time), absl::UTCTimeZone());
    const std::string line = one_line(message);
    if (format == log_format::text) {
        return fmt::format("{} {} {}\n", when, level, line);
    }
    return fmt::format("{{\"time\":\"{}\",\"level\":\"{}\",\"message\":{}}}\n", when, level,
                       boost::json::serialize(boost::json::string_view(line)));
}

void warning_queue::add(event warning) {
    const std::lock_guard guard(mutex_);
    warnings_.push_back(std::move(warning));
    if (warnings_.size() > node_record::most_events) {
        warnings_.pop_front();
    }
}

std::deque<event> warning_queue::take() {
    const std::lock_guard guard(mutex_);
    return std::exchange(warnings_, {});
}

std::shared_ptr<warning_queue> start_log(log_format format) {
    auto warnings = std::make_shared<warning_queue>();
    spdlog::set_default_logger(
        std::make_shared<spdlog::logger>("troupe", std::make_shared<line_sink>(format, warnings)));
    return warnings;
}

} // namespace troupe::telemetry
