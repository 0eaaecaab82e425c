// Rewrites what Java's regular expressions spell differently from PCRE2's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace troupe::filtering {

/// The flags of `java.util.regex.Pattern`.
namespace java_flag {
inline constexpr std::uint32_t unix_lines = 1;
inline constexpr std::uint32_t case_insensitive = 2;
inline constexpr std::uint32_t comments = 4;
inline constexpr std::uint32_t multiline = 8;
inline constexpr std::uint32_t literal = 16;
inline constexpr std::uint32_t dot_all = 32;
inline constexpr std::uint32_t unicode_case = 64;
inline constexpr std::uint32_t canonical_equivalence = 128;
inline constexpr std::uint32_t unicode_classes = 256;
} // namespace java_flag

struct pcre_pattern {
    std::string text;
    std::uint32_t flags = 0; ///< Java's, with those that the pattern itself turns on for good.
};

/// `pattern` is valid UTF-8. Throws `error` if it is malformed, but leaves most checks to PCRE2.
pcre_pattern translate_java_pattern(std::string_view pattern, std::uint32_t flags);

[[noreturn]] void throw_bad_pattern(std::string_view pattern, std::string_view fault);

} // namespace troupe::filtering
