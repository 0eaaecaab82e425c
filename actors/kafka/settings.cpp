#include "actors/kafka/settings.hpp"

#include <array>
#include <sstream>
#include <tuple>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "actors/runtime/small_file.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::kafka {
namespace {

std::string trimmed(const std::string& text) {
    return std::string(absl::StripAsciiWhitespace(text));
}

} // namespace

void fail(std::string_view what) {
    throw error(error_code::unavailable, fmt::format("Kafka: {}", what));
}

settings::settings() : settings_(rd_kafka_conf_new()) {
    rd_kafka_conf_set_log_cb(get(), nullptr);
}

/// The library's own words are left out, since they may quote the value.
bool settings::try_set(const std::string& name, const std::string& value) {
    std::array<char, 1> ignored{};
    return rd_kafka_conf_set(get(), name.c_str(), value.c_str(), ignored.data(), ignored.size()) ==
           RD_KAFKA_CONF_OK;
}

void settings::set(const std::string& name, const std::string& value) {
    if (!try_set(name, value)) {
        fail(fmt::format("librdkafka does not take that value for {}", name));
    }
}

void settings::set(std::span<const setting> several) {
    for (const auto& [name, value] : several) {
        set(name, value);
    }
}

void settings::read_file(const std::string& path) {
    std::istringstream lines(read_small_file(path, "Kafka's settings"));
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        line = trimmed(line);
        const std::size_t equals = line.find('=');
        if (!line.empty() && !line.starts_with('#') &&
            (equals == std::string::npos ||
             !try_set(trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1))))) {
            fail(fmt::format("{}, line {}, is not NAME=VALUE with a setting that librdkafka takes",
                             printable(path), number));
        }
    }
}

handle settings::open(rd_kafka_type_t type) && {
    std::array<char, 512> fault{};
    handle opened(rd_kafka_new(type, get(), fault.data(), fault.size()));
    if (!opened) {
        fail(fault.data());
    }
    std::ignore = settings_.release();
    return opened;
}

} // namespace troupe::kafka
