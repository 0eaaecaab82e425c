#include "protocol/model/query.hpp"

#include <algorithm>

namespace troupe {

key_range scan::range() const {
    const std::string& low = reversed ? stop : start;
    const std::string& high = reversed ? start : stop;
    const bool include_low = reversed ? include_stop : include_start;
    const bool include_high = reversed ? include_start : include_stop;
    return {include_low || low.empty() ? low : low + '\0',
            include_high && !high.empty() ? high + '\0' : high};
}

void scan::set_range(const key_range& keys) {
    start = reversed ? keys.end : keys.start;
    stop = reversed ? keys.start : keys.end;
    include_start = !reversed;
    include_stop = reversed;
}

void aggregate_totals::add(long double value) {
    merge({.values = 1,
           .sum = value,
           .sum_of_squares = value * value,
           .minimum = value,
           .maximum = value});
}

void aggregate_totals::merge(const aggregate_totals& other) {
    rows += other.rows;
    values += other.values;
    skipped += other.skipped;
    sum += other.sum;
    sum_of_squares += other.sum_of_squares;
    minimum = std::min(minimum, other.minimum);
    maximum = std::max(maximum, other.maximum);
}

std::optional<long double> aggregate_totals::average() const {
    return values == 0 ? std::nullopt : std::optional(sum / static_cast<long double>(values));
}

} // namespace troupe
