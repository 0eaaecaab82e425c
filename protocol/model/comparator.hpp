// How filters and conditions compare a stored byte string with a given one.
#pragma once

#include <cstdint>
#include <string>

namespace troupe {

enum class compare_operator : std::uint8_t {
    less,
    less_or_equal,
    equal,
    not_equal,
    greater_or_equal,
    greater,
    no_op,
};

enum class comparator_kind : std::uint8_t {
    binary,
    binary_prefix,
    binary_component,
    long_integer,
    big_decimal,
    bit_and,
    bit_or,
    bit_xor,
    null,
    regex,
    substring,
};

struct comparator {
    comparator_kind kind = comparator_kind::binary;
    std::string operand;
    std::uint32_t offset = 0;       ///< For `binary_component`.
    std::uint32_t regex_flags = 32; ///< As in `java.util.regex.Pattern`; 32 is DOTALL.
    std::string charset = "UTF-8";  ///< For `regex`: how stored bytes are read as text.

    bool operator==(const comparator&) const = default;
};

} // namespace troupe
