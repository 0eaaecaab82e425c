#include "protocol/hbase/request_rules.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {

void mutation_attributes::apply(std::string_view name, std::string_view value) {
    if (name == "_ttl") {
        if (value.size() < sizeof(std::int64_t)) {
            throw error(error_code::invalid_argument,
                        "the attribute '_ttl' must be milliseconds in 8 bytes, big-endian");
        }
        checked_reader number(value);
        time_to_live = std::chrono::milliseconds(read_big_endian<std::int64_t>(number));
    } else if (name == "_rr_") {
        wants_result = !value.starts_with('\0');
    } else if (name == "VISIBILITY" || name == "acl") {
        throw error(error_code::unsupported,
                    "a mutation has an access list or a visibility label, which Troupe would "
                    "not enforce; remove it");
    }
}

void apply_read_attribute(std::string_view name, std::string_view value, query& into) {
    if (name == "_raw_") {
        into.raw = value.find_first_not_of('\0') != std::string_view::npos;
    }
}

std::uint64_t checked_choice(std::uint64_t number, std::size_t choices, std::string_view what) {
    if (number >= choices) {
        throw error(error_code::invalid_argument, fmt::format("{} is no {}", number, what));
    }
    return number;
}

durability checked_durability(std::uint64_t number) {
    return static_cast<durability>(
        checked_choice(number, raw(durability::fsync_wal) + 1, "durability"));
}

void check_time_range(time_range range) {
    if (range.from < stamp{0} || range.to < range.from) {
        throw error(error_code::invalid_argument,
                    "a time range must not be negative, or end before it starts");
    }
}

durability durability_of_both(durability first, durability second) {
    const auto [weaker, stronger] = std::minmax(first, second);
    const bool keep_default =
        weaker == durability::table_default && stronger < durability::sync_wal;
    return keep_default ? weaker : stronger;
}

void check_own_row(const condition& test, const write& guarded) {
    for (const mutation& change : guarded.mutations) {
        if (change.row != test.row) {
            throw error(error_code::invalid_argument,
                        fmt::format("a check of the row {} cannot guard a change of the row {}",
                                    quote(test.row), quote(change.row)));
        }
    }
}

} // namespace troupe::hbase
