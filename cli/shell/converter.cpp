#include "cli/shell/converter.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "cli/shell/text.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::shell {

namespace {

/// Turning binary into decimal digits takes quadratic time.
constexpr std::size_t max_decimal_size = 1024;

[[noreturn]] void throw_wrong_size(std::string_view bytes, std::string_view needed) {
    throw error(error_code::invalid_argument,
                fmt::format("the converter needs {}, but {} has {}; read the column without it",
                            needed, quote(bytes), bytes.size()));
}

/// As in HBase, bytes beyond the number are ignored.
template <class Number>
Number load_big_endian(std::string_view bytes) {
    if (bytes.size() < sizeof(Number)) {
        throw_wrong_size(bytes, fmt::format("{} bytes", sizeof(Number)));
    }
    std::array<char, sizeof(Number)> reversed{};
    std::reverse_copy(bytes.begin(), bytes.begin() + sizeof(Number), reversed.begin());
    return load<Number>(reversed.data());
}

template <class Number>
std::string show_integer(std::string_view bytes) {
    return std::to_string(load_big_endian<Number>(bytes));
}

template <class Number>
std::string show_float(std::string_view bytes) {
    return ruby_float(load_big_endian<Number>(bytes));
}

std::string show_boolean(std::string_view bytes) {
    if (bytes.size() != 1) {
        throw_wrong_size(bytes, "1 byte");
    }
    return bytes.front() != 0 ? "true" : "false";
}

std::string show_hex(std::string_view bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const char byte : bytes) {
        text += {digits[(byte >> 4) & 0xf], digits[byte & 0xf]};
    }
    return text;
}

/// The digits of a big-endian two's complement integer, without its sign.
std::string decimal_digits(std::string_view bytes, bool negative) {
    std::string digits = "0"; // Lowest first.
    const auto multiply_and_add = [&digits](int factor, int carry) {
        for (char& digit : digits) {
            carry += (digit - '0') * factor;
            digit = static_cast<char>('0' + carry % 10);
            carry /= 10;
        }
        for (; carry > 0; carry /= 10) {
            digits += static_cast<char>('0' + carry % 10);
        }
    };
    for (const char byte : bytes) {
        multiply_and_add(256, static_cast<std::uint8_t>(negative ? ~byte : byte));
    }
    multiply_and_add(1, negative ? 1 : 0);
    return {digits.rbegin(), digits.rend()};
}

/// A 32-bit scale and then the unscaled integer, shown as Java's `BigDecimal` does.
std::string show_big_decimal(std::string_view bytes) {
    if (bytes.size() <= sizeof(std::int32_t) || bytes.size() > max_decimal_size) {
        throw_wrong_size(bytes, fmt::format("5 to {} bytes", max_decimal_size));
    }
    const std::int64_t scale = load_big_endian<std::int32_t>(bytes);
    bytes.remove_prefix(sizeof(std::int32_t));
    const bool negative = (bytes.front() & 0x80) != 0;
    std::string text = decimal_digits(bytes, negative);

    const std::int64_t exponent = std::ssize(text) - 1 - scale;
    if (scale < 0 || exponent < -6) {
        text = fmt::format("{}{}{}E{:+}", text.front(), text.size() > 1 ? "." : "", text.substr(1),
                           exponent);
    } else if (scale > 0) {
        text.insert(0, static_cast<std::size_t>(std::max<std::int64_t>(-exponent, 0)), '0');
        text.insert(text.end() - scale, '.');
    }
    return negative ? '-' + text : text;
}

constexpr std::array<converter, 10> converters{{
    {"toStringBinary", printable, true},
    {"toString", readable, true},
    {"toHex", show_hex, true},
    {"toLong", show_integer<std::int64_t>, false},
    {"toInt", show_integer<std::int32_t>, false},
    {"toShort", show_integer<std::int16_t>, false},
    {"toDouble", show_float<double>, false},
    {"toFloat", show_float<float>, false},
    {"toBigDecimal", show_big_decimal, false},
    {"toBoolean", show_boolean, false},
}};

} // namespace

const converter& find_converter(std::string_view name) {
    std::string names;
    for (const converter& candidate : converters) {
        if (candidate.name == name) {
            return candidate;
        }
        names += fmt::format("{}{}", names.empty() ? "" : ", ", candidate.name);
    }
    throw error(error_code::invalid_argument,
                fmt::format("there is no converter {}; use one of {}", quote(name), names));
}

} // namespace troupe::shell
