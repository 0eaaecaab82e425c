// Numbers read from decimal digits, and bytes written as hexadecimal ones.
#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace troupe {

/// Nothing unless all of the text is one number that the type can hold, with no space or `+`.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    Number number{};
    const auto [end, fault] = std::from_chars(text.begin(), text.end(), number);
    return fault == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// Two digits a byte, in lower case.
std::string to_hex(std::span<const unsigned char> bytes);
std::string to_hex(std::string_view bytes);

/// That many digits, for a name that no other will have. Keys and passwords come from OpenSSL.
std::string random_hex(std::size_t digits);

} // namespace troupe
