#include "protocol/rest/media.hpp"

#include <algorithm>
#include <charconv>
#include <tuple>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>

namespace troupe::rest {

namespace {

struct preference {
    absl::string_view name;
    double weight = 1;
};

preference take_preference(std::string_view& list) {
    const std::string_view item = list.substr(0, list.find(','));
    list.remove_prefix(std::min(item.size() + 1, list.size()));

    const std::string_view name = item.substr(0, item.find(';'));
    preference taken{absl::StripAsciiWhitespace({name.data(), name.size()})};
    if (const std::size_t at = item.find("q=", name.size()); at != item.npos) {
        std::from_chars(item.begin() + at + 2, item.end(), taken.weight);
    }
    return taken;
}

/// Zero if the pattern does not cover the type.
int closeness(absl::string_view pattern, absl::string_view type) {
    if (absl::EqualsIgnoreCase(pattern, type)) {
        return 3;
    }
    if (pattern == "*/*" || pattern == "*") {
        return 1;
    }
    return absl::ConsumeSuffix(&pattern, "/*") && absl::StartsWithIgnoreCase(type, pattern) ? 2 : 0;
}

} // namespace

std::optional<media_type> choose_media(std::string_view header,
                                       std::span<const media_type> offered) {
    std::optional<media_type> best;
    std::tuple<double, int> best_rank;
    while (!header.empty()) {
        const preference wanted = take_preference(header);
        for (const media_type& type : offered) {
            const int close = closeness(wanted.name, {type.name.data(), type.name.size()});
            if (const std::tuple rank{wanted.weight, close};
                close > 0 && wanted.weight > 0 && rank > best_rank) {
                best = type;
                best_rank = rank;
            }
        }
    }
    return best;
}

bool lists(std::string_view header, std::string_view item) {
    while (!header.empty()) {
        if (const preference each = take_preference(header);
            absl::EqualsIgnoreCase(each.name, {item.data(), item.size()})) {
            return each.weight > 0;
        }
    }
    return false;
}

} // namespace troupe::rest
