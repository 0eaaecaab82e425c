#include "actors/telemetry/panels/panel.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "protocol/model/digits.hpp"
#include "protocol/model/unescape.hpp"

namespace troupe::telemetry {

namespace {

[[noreturn]] void refuse(std::string_view name, std::string_view wanted, std::string_view given) {
    throw error(error_code::invalid_argument,
                fmt::format("the parameter {} must be {}, not {}", name, wanted, quote(given)));
}

} // namespace

arguments::arguments(std::string_view query, const std::vector<std::string_view>& known)
    : given_(query) {
    for (const http::field& each : given_.fields()) {
        if (std::ranges::find(known, each.name) == known.end()) {
            throw error(error_code::invalid_argument,
                        fmt::format("unknown parameter {}; this endpoint takes {}{}",
                                    quote(each.name), known.empty() ? "none" : "",
                                    fmt::join(known, ", ")));
        }
    }
}

std::string arguments::text(std::string_view name) const {
    return std::string(given_.first(name).value_or(""));
}

std::string arguments::key(std::string_view name) const {
    return unescape(text(name));
}

bool arguments::flag(std::string_view name) const {
    const std::string given = text(name);
    if (!given.empty() && given != "true" && given != "false") {
        refuse(name, "true or false", given);
    }
    return given == "true";
}

std::uint64_t arguments::count(std::string_view name, std::uint64_t usual,
                               std::uint64_t most) const {
    const std::string given = text(name);
    if (given.empty()) {
        return usual;
    }
    const std::uint64_t number = parse_number<std::uint64_t>(given).value_or(0);
    if (number < 1 || number > most) {
        refuse(name, fmt::format("a whole number from 1 to {}", most), given);
    }
    return number;
}

table_name arguments::table() const {
    if (text("table").empty()) {
        refuse("table", "a table's name", "");
    }
    return table_name::parse(text("table"));
}

std::size_t arguments::range() const {
    const std::string given = text("range");
    const auto* const found = std::ranges::find(spans, given, &span::name);
    if (found == spans.end() && !given.empty()) {
        refuse("range", "10m, 1h or 24h", given);
    }
    return given.empty() ? 0 : found - spans.begin();
}

json::object window::describe() const {
    json::array times;
    for (const stamp start : starts) {
        times.emplace_back(raw(start));
    }
    return {{"range", reach.name},
            {"step_seconds", reach.step_length.count() / 1000},
            {"times", std::move(times)}};
}

std::string scene::name(node_id node) const {
    return view.catalog->nodes.empty() ? std::string(single_name) : node_name(*view.catalog, node);
}

std::vector<node_id> scene::nodes() const {
    std::vector<node_id> all = members(view);
    std::ranges::sort(all, {}, [this](node_id node) { return name(node); });
    return all;
}

window scene::window_of(std::size_t range) const {
    // By this time every node has closed the step, unless its clock is behind.
    constexpr std::int64_t settling_milliseconds = 500;
    constexpr std::int64_t fewest_steps = 12;
    const stamp settled{raw(gathered_at) - settling_milliseconds};
    const step_series& recorded = picture.merged.series[range];
    window shown{spans[range]};
    for (std::int64_t back = shown.reach.steps; back > 0; --back) {
        const stamp start = shown.reach.step_at(settled, -back);
        const auto found = recorded.find(start);
        if (found != recorded.end() || !shown.steps.empty() || back <= fewest_steps) {
            shown.starts.push_back(start);
            shown.steps.push_back(found != recorded.end() ? &found->second : nullptr);
        }
    }
    return shown;
}

json::value rounded(std::optional<double> number) {
    if (!number) {
        return nullptr;
    }
    if (*number >= 1000 || *number == std::floor(*number)) {
        return std::llround(*number);
    }
    return std::round(*number * 10'000) / 10'000;
}

std::optional<double> milliseconds(std::optional<double> microseconds) {
    return microseconds ? std::optional(*microseconds / 1000) : std::nullopt;
}

} // namespace troupe::telemetry
