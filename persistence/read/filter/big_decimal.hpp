// Java's BigDecimal as HBase stores it: a four-byte scale, then a two's complement integer, both
// big-endian. Its value is the integer over ten to the power of the scale.
#pragma once

#include <cstddef>
#include <string_view>

namespace troupe::filtering {

/// About 10,000 digits. Aligning two scales takes time that grows with the square of this.
inline constexpr std::size_t max_big_decimal_size = 4096;

/// The sign of "left minus right". Throws `error` if either is too short or too long.
int compare_big_decimals(std::string_view left, std::string_view right);

} // namespace troupe::filtering
