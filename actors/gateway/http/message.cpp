#include "actors/gateway/http/message.hpp"

#include <charconv>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "protocol/model/bytes.hpp"

namespace troupe::http {

namespace {

int status_of(const error& failure) {
    switch (failure.code()) {
    case error_code::table_not_found:
    case error_code::family_not_found:
    case error_code::namespace_not_found:
    case error_code::snapshot_not_found:
    case error_code::region_not_found:
        return 404;
    case error_code::not_authenticated:
        return 401;
    case error_code::access_denied:
    case error_code::table_read_only:
        return 403;
    case error_code::table_exists:
    case error_code::table_disabled:
    case error_code::table_not_disabled:
    case error_code::namespace_exists:
    case error_code::snapshot_exists:
    case error_code::constraint_violated:
        return 409;
    case error_code::unknown_scanner:
        return 410;
    case error_code::too_large:
        return 413;
    case error_code::disk_full:
        return 507;
    default:
        break;
    }
    switch (failure.remedy()) {
    case remedy::fix_request:
        return 400;
    case remedy::refresh_routing:
    case remedy::back_off:
        return 503;
    case remedy::outcome_unknown:
        return 504;
    default:
        return 500;
    }
}

} // namespace

std::optional<std::string_view> request::header(std::string_view name) const {
    for (const field& each : headers) {
        if (absl::EqualsIgnoreCase(each.name, {name.data(), name.size()})) {
            return each.value;
        }
    }
    return std::nullopt;
}

parameters::parameters(std::string_view query) {
    while (!query.empty()) {
        const std::string_view pair = query.substr(0, query.find('&'));
        query.remove_prefix(std::min(pair.size() + 1, query.size()));
        const std::string_view name = pair.substr(0, pair.find('='));
        if (!name.empty()) {
            const std::string_view value = pair.substr(std::min(name.size() + 1, pair.size()));
            fields_.push_back({percent_decode(name, true), percent_decode(value, true)});
        }
    }
}

std::optional<std::string_view> parameters::first(std::string_view name) const {
    for (const field& each : fields_) {
        if (each.name == name) {
            return each.value;
        }
    }
    return std::nullopt;
}

std::vector<std::string_view> parameters::all(std::string_view name) const {
    std::vector<std::string_view> values;
    for (const field& each : fields_) {
        if (each.name == name) {
            values.emplace_back(each.value);
        }
    }
    return values;
}

response text_response(int status, std::string_view line) {
    return {.status = status,
            .content_type = "text/plain; charset=utf-8",
            .body = fmt::format("{}\n", line)};
}

response error_response(const error& failure) {
    return text_response(status_of(failure), failure.what());
}

std::string percent_decode(std::string_view text, bool plus_is_space) {
    std::string bytes;
    bytes.reserve(text.size());
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '%') {
            bytes += plus_is_space && text[at] == '+' ? ' ' : text[at];
            continue;
        }
        const std::string_view digits = text.substr(at + 1, 2);
        std::uint8_t byte = 0;
        if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() != 2) {
            throw error(error_code::invalid_argument,
                        fmt::format("in the URL, {} has a % without two hexadecimal digits after "
                                    "it; write a percent sign as %25",
                                    quote(text)));
        }
        bytes += static_cast<char>(byte);
        at += 2;
    }
    return bytes;
}

} // namespace troupe::http
