#include "protocol/rest/values.hpp"

#include <algorithm>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "protocol/hbase/request_rules.hpp"
#include "protocol/model/digits.hpp"
#include "protocol/model/error.hpp"

namespace troupe::rest {

void refuse(const std::string& message) {
    throw error(error_code::invalid_argument, message);
}

std::int64_t read_integer(std::string_view text, std::string_view what, std::int64_t least) {
    const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
    const auto number = parse_number<std::int64_t>(digits);
    if (!number) {
        refuse(fmt::format("{} must be a whole number of 64 bits, not {}", what, quote(text)));
    }
    if (*number < least) {
        refuse(fmt::format("{} must be at least {}, not {}", what, least, *number));
    }
    return *number;
}

bool read_flag(std::string_view text, std::string_view what) {
    const absl::string_view word(text.data(), text.size());
    if (absl::EqualsIgnoreCase(word, "true") || word == "1") {
        return true;
    }
    if (!absl::EqualsIgnoreCase(word, "false") && word != "0") {
        refuse(fmt::format("{} must be true or false, not {}", what, quote(text)));
    }
    return false;
}

std::uint32_t version_count(std::int64_t count) {
    if (count < 1) {
        refuse(fmt::format("the number of versions must be at least 1, not {}", count));
    }
    return static_cast<std::uint32_t>(std::min<std::int64_t>(count, all_versions));
}

time_range make_time_range(std::int64_t from, std::int64_t to) {
    const time_range range{stamp{from}, stamp{to}};
    hbase::check_time_range(range);
    return range;
}

column_name::column_name(std::string_view text) : family(text.substr(0, text.find(':'))) {
    if (family.size() < text.size()) {
        qualifier = text.substr(family.size() + 1);
    }
}

void refuse_family(std::string_view column) {
    refuse(fmt::format("the column {} has no colon; write it as family:qualifier", quote(column)));
}

void select_column(query& wanted, std::string_view column) {
    const column_name name(column);
    auto& qualifiers = wanted.families[std::string(name.family)].qualifiers;
    if (name.qualifier) {
        qualifiers.emplace(*name.qualifier);
    } else {
        qualifiers.clear();
    }
}

void set_bounds(scan& wanted, std::string start, std::string stop) {
    wanted.include_stop = !start.empty() && start == stop;
    wanted.start = std::move(start);
    wanted.stop = std::move(stop);
}

} // namespace troupe::rest
