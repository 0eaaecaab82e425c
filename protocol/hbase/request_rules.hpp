// What HBase's requests mean, whichever of its wires they come by.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "protocol/model/write.hpp"

namespace troupe::hbase {

/// The attributes of a mutation that change what it does.
struct mutation_attributes {
    /// Ignores those that it does not know. Throws `error` for one that Troupe would not honour.
    void apply(std::string_view name, std::string_view value);

    std::chrono::milliseconds time_to_live = cell::forever;
    bool wants_result = true;
};

/// The same for an attribute of a get or a scan.
void apply_read_attribute(std::string_view name, std::string_view value, query& into);

// These throw `error` (invalid_argument).
std::uint64_t checked_choice(std::uint64_t number, std::size_t choices, std::string_view what);
durability checked_durability(std::uint64_t number);
void check_time_range(time_range range);

/// A group is as durable as its most demanding member, and the default may be the strongest.
durability durability_of_both(durability first, durability second);

/// Throws `error` (invalid_argument) unless the write changes only the row that `test` reads.
void check_own_row(const condition& test, const write& guarded);

} // namespace troupe::hbase
