#include "tests/faults/workloads.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace troupe {

namespace {

/// Scattered, and all after the digit 0 and before the letter g.
std::string link_key(std::size_t writer, std::int64_t number) {
    const auto scattered = static_cast<std::uint32_t>(number * 2'654'435'761);
    return fmt::format("{:08x}/{}/{}", scattered, writer, number);
}

/// The key before, padded.
std::string link_value(std::size_t writer, std::int64_t number) {
    return fmt::format("{:_<100}", link_key(writer, number - 1));
}

void check_link(std::size_t writer, std::int64_t number, const seen_row& seen) {
    if (seen.in_a != link_value(writer, number) || seen.in_b != seen.in_a) {
        throw violation(
            fmt::format("the acknowledged row {} is lost or wrong: it holds '{}' and '{}'",
                        link_key(writer, number), seen.in_a, seen.in_b));
    }
}

/// Together, so that a scan of them is short.
std::string version_key(std::size_t row) {
    return fmt::format("row/{:02}", row);
}

std::string counter_key(std::size_t row) {
    return fmt::format("{:x}/counter", 2 * row);
}

seen_row only_row(const std::vector<seen_row>& found) {
    return found.empty() ? seen_row{.in_a = "-", .in_b = "-"} : found.front();
}

void raise_to(std::atomic<std::int64_t>& known, std::int64_t value) {
    for (std::int64_t old = known; old < value && !known.compare_exchange_weak(old, value);) {
    }
}

} // namespace

void linked_lists::write(caller& through, std::size_t writer) {
    const std::int64_t next = lengths_[writer] + 1;
    through.put(link_key(writer, next), link_value(writer, next), 1);
    lengths_[writer] = next;
}

void linked_lists::read(caller& through, std::mt19937& random) const {
    const std::size_t writer = random() % writers;
    if (const std::int64_t length = lengths_[writer]; length > 0) {
        const std::int64_t number =
            random() % 2 == 0 ? length : 1 + static_cast<std::int64_t>(random() % length);
        check_link(writer, number, only_row(through.get(link_key(writer, number))));
    }
}

std::int64_t linked_lists::audit(caller& through) const {
    std::map<std::string, seen_row> found;
    for (seen_row& row : through.scan("0", "g")) {
        if (!found.empty() && row.key <= found.rbegin()->first) {
            throw violation(fmt::format("a scan returned the row {} out of order", row.key));
        }
        found[row.key] = row;
    }
    std::int64_t walked = 0;
    for (std::size_t writer = 0; writer < writers; ++writer) {
        for (std::int64_t number = lengths_[writer]; number > 0; --number, ++walked) {
            check_link(writer, number, found[link_key(writer, number)]);
        }
    }
    return walked;
}

void versioned_rows::write(caller& through, std::size_t writer, std::mt19937& random) {
    const std::size_t row = ((random() % (rows / writers)) * writers) + writer;
    const std::int64_t version = ++bounds_[row].attempted;
    through.put(version_key(row), std::to_string(version), version);
    raise_to(bounds_[row].known, version);
}

void versioned_rows::read(caller& through, std::mt19937& random) {
    if (random() % 8 == 0) {
        audit(through);
        return;
    }
    const std::size_t row = random() % rows;
    const std::int64_t floor = bounds_[row].known;
    check(row, floor, only_row(through.get(version_key(row))));
}

void versioned_rows::audit(caller& through) {
    std::array<std::int64_t, rows> floors{};
    for (std::size_t row = 0; row < rows; ++row) {
        floors[row] = bounds_[row].known;
    }
    const std::vector<seen_row> found = through.scan(version_key(0), version_key(rows));
    for (std::size_t row = 0; row < rows; ++row) {
        const auto seen = std::ranges::find(found, version_key(row), &seen_row::key);
        check(row, floors[row], seen == found.end() ? only_row({}) : *seen);
    }
}

void versioned_rows::check(std::size_t row, std::int64_t floor, const seen_row& seen) {
    if (seen.in_a != seen.in_b) {
        throw violation(
            fmt::format("{} is torn: it holds {} and {}", version_key(row), seen.in_a, seen.in_b));
    }
    const std::int64_t version = seen.in_a == "-" ? 0 : std::stoll(seen.in_a);
    const std::int64_t ceiling = bounds_[row].attempted;
    if (version < floor || version > ceiling) {
        throw violation(fmt::format("{} was read at version {}, not at {} to {}", version_key(row),
                                    version, floor, ceiling));
    }
    raise_to(bounds_[row].known, version);
}

void counters::write(caller& through, std::mt19937& random) {
    const std::size_t row = random() % rows;
    tally& counter = tallies_[row];
    const std::int64_t floor = counter.acknowledged + 1;
    ++counter.begun;
    const std::int64_t total = through.increment(counter_key(row));
    const std::int64_t ceiling = counter.begun;
    ++counter.acknowledged;
    const std::scoped_lock lock(counter.mutex);
    if (total < floor || total > ceiling || !counter.returned.insert(total).second) {
        throw violation(fmt::format("an increment of {} returned {}, not a new total from {} to {}",
                                    counter_key(row), total, floor, ceiling));
    }
}

std::int64_t counters::audit(caller& through) const {
    std::int64_t sum = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        const std::int64_t total = only_row(through.get(counter_key(row))).count;
        const std::int64_t floor = tallies_[row].acknowledged;
        const std::int64_t ceiling = tallies_[row].begun;
        if (total < floor || total > ceiling) {
            throw violation(fmt::format("{} ends at {}, not at {} to {}", counter_key(row), total,
                                        floor, ceiling));
        }
        sum += total;
    }
    return sum;
}

} // namespace troupe
