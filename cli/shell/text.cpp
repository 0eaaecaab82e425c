#include "cli/shell/text.hpp"

#include <bit>
#include <cmath>

#include <absl/time/time.h>
#include <fmt/core.h>

#include "protocol/model/bytes.hpp"

namespace troupe::shell {

namespace {

struct character {
    char32_t code;
    std::size_t size;
};

/// Nothing if the bytes do not start with well-formed UTF-8.
std::optional<character> first_character(std::string_view bytes) {
    const auto lead = static_cast<std::uint8_t>(bytes.front());
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size == 0) {
        return character{lead, 1};
    }
    if (size == 1 || size > 4 || size > bytes.size()) {
        return std::nullopt;
    }
    char32_t code = lead & (0x7fU >> size);
    for (const char next : bytes.substr(1, size - 1)) {
        if ((next & 0xc0) != 0x80) {
            return std::nullopt;
        }
        code = code << 6 | (next & 0x3f);
    }
    const char32_t lowest = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < lowest || code > 0x10ffff || surrogate) {
        return std::nullopt;
    }
    return character{code, size};
}

/// Also Unicode's line separators, and the codes that reorder the text around them.
bool is_control(char32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/// Takes the first character off `bytes`. If it is malformed, takes one byte and escapes it.
std::optional<character> take_character(std::string_view& bytes, std::string& text) {
    const std::optional<character> next = first_character(bytes);
    if (!next) {
        text += fmt::format("\\x{:02X}", static_cast<std::uint8_t>(bytes.front()));
    }
    bytes.remove_prefix(next ? next->size : 1);
    return next;
}

const absl::TimeZone& local_zone() {
    static const absl::TimeZone zone = absl::LocalTimeZone();
    return zone;
}

absl::string_view for_abseil(std::string_view text) {
    return {text.data(), text.size()};
}

} // namespace

std::string readable(std::string_view bytes) {
    std::string text;
    while (!bytes.empty()) {
        const std::string_view from = bytes;
        if (const std::optional<character> next = take_character(bytes, text)) {
            const std::string_view encoded = from.substr(0, next->size);
            text += is_control(next->code) ? printable(encoded) : std::string(encoded);
        }
    }
    return text;
}

std::string ruby_literal(std::string_view bytes) {
    constexpr std::string_view escaped = "\"\\\a\b\t\n\v\f\r\033";
    constexpr std::string_view letters = "\"\\abtnvfre";
    std::string text = "\"";
    while (!bytes.empty()) {
        const std::string_view from = bytes;
        const std::optional<character> next = take_character(bytes, text);
        if (!next) {
            continue;
        }
        if (const std::size_t index = escaped.find(from.front()); index != std::string_view::npos) {
            text += {'\\', letters[index]};
        } else if (from.starts_with("#{") || from.starts_with("#$") || from.starts_with("#@")) {
            text += "\\#";
        } else if (is_control(next->code)) {
            text += fmt::format("\\u{:04X}", static_cast<std::uint32_t>(next->code));
        } else {
            text += from.substr(0, next->size);
        }
    }
    return text + '"';
}

std::string ruby_float(double number) {
    if (!std::isfinite(number)) {
        return std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
    }
    std::string text = fmt::format("{}", number);
    if (text.find('.') == std::string::npos) {
        text.insert(std::min(text.find('e'), text.size()), ".0");
    }
    return text;
}

std::string format_stamp(stamp at) {
    const absl::TimeZone::CivilInfo local = local_zone().At(absl::FromUnixMillis(raw(at)));
    const absl::CivilSecond& time = local.cs;
    const std::int64_t milliseconds = absl::ToInt64Milliseconds(local.subsecond);
    std::string text =
        fmt::format("{}{:04}-{:02}-{:02}T{:02}:{:02}", time.year() > 9999 ? "+" : "", time.year(),
                    time.month(), time.day(), time.hour(), time.minute());
    if (time.second() != 0 || milliseconds != 0) {
        text += fmt::format(":{:02}", time.second());
    }
    if (milliseconds != 0) {
        text += fmt::format(".{:03}", milliseconds);
    }
    return text;
}

std::optional<stamp> parse_stamp(std::string_view text) {
    if (text.starts_with('+')) {
        text.remove_prefix(1);
    }
    for (const char* format : {"%Y-%m-%dT%H:%M:%E*S", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%E*S%Ez",
                               "%Y-%m-%dT%H:%M%Ez", "%Y-%m-%d"}) {
        if (const std::optional<stamp> parsed = parse_time(text, format)) {
            return parsed;
        }
    }
    return std::nullopt;
}

std::string format_time(stamp at, std::string_view format, bool utc) {
    return absl::FormatTime(for_abseil(format), absl::FromUnixMillis(raw(at)),
                            utc ? absl::UTCTimeZone() : local_zone());
}

std::optional<stamp> parse_time(std::string_view text, std::string_view format) {
    absl::Time time;
    if (!absl::ParseTime(for_abseil(format), for_abseil(text), local_zone(), &time, nullptr) ||
        time > absl::FromUnixMillis(raw(latest_stamp)) || time == absl::InfinitePast()) {
        return std::nullopt;
    }
    return stamp{absl::ToUnixMillis(time)};
}

} // namespace troupe::shell
