#include "persistence/read/filter/java_pattern.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::filtering {
namespace {

constexpr int max_class_nesting = 32;

/// Java's names for classes of characters, and what stands for each within PCRE2's brackets.
constexpr std::array<std::pair<std::string_view, std::string_view>, 13> posix_classes{{
    {"Lower", "lower"},
    {"Upper", "upper"},
    {"ASCII", "ascii"},
    {"Alpha", "alpha"},
    {"Digit", "digit"},
    {"Alnum", "alnum"},
    {"Punct", "punct"},
    {"Graph", "graph"},
    {"Print", "print"},
    {"Blank", "blank"},
    {"Cntrl", "cntrl"},
    {"XDigit", "xdigit"},
    {"Space", "space"},
}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 9> property_names{{
    {"javaLowerCase", "Lowercase"},
    {"javaUpperCase", "Uppercase"},
    {"javaWhitespace", "White_Space"},
    {"javaDigit", "Nd"},
    {"javaLetter", "L"},
    {"javaLetterOrDigit", "Xan"},
    {"Letter", "L"},
    {"Digit", "Nd"},
    {"Punctuation", "P"},
}};

std::string_view look_up(const auto& table, std::string_view name) {
    const auto found =
        std::ranges::find_if(table, [&](const auto& entry) { return entry.first == name; });
    return found == table.end() ? std::string_view() : found->second;
}

class translator {
public:
    translator(std::string_view pattern, std::uint32_t flags)
        : pattern_(pattern), rest_(pattern), flags_(flags) {}

    pcre_pattern translate() {
        std::string text;
        if (has(java_flag::literal)) {
            flags_ &= ~java_flag::comments;
            text = quoted(std::exchange(rest_, {}), false);
        }
        while (!rest_.empty()) {
            if (take("\\")) {
                text += escape(false);
            } else if (take("[")) {
                text += character_class(1);
            } else if (take("(?")) {
                text += "(?" + inline_flags();
            } else if (has(java_flag::comments) && take("#")) {
                take_through("\n");
            } else if (rest_.starts_with("(*")) {
                throw_bad_pattern(pattern_, "a * follows nothing");
            } else {
                text += with_java_case(take_character(rest_));
            }
        }
        return {std::move(text), flags_};
    }

private:
    bool has(std::uint32_t flag) const {
        return (flags_ & flag) != 0;
    }

    bool take(std::string_view expected) {
        const bool found = rest_.starts_with(expected);
        rest_.remove_prefix(found ? expected.size() : 0);
        return found;
    }

    /// What comes before `end`, or all that is left.
    std::string_view take_through(std::string_view end) {
        const std::string_view taken = rest_.substr(0, rest_.find(end));
        rest_.remove_prefix(taken.size());
        take(end);
        return taken;
    }

    std::string_view take_character(std::string_view& from) const {
        if (from.empty()) {
            throw_bad_pattern(pattern_, "it ends within an escape or a class of characters");
        }
        const int size = std::max(1, std::countl_one(static_cast<std::uint8_t>(from.front())));
        const std::string_view taken = from.substr(0, size);
        from.remove_prefix(taken.size());
        return taken;
    }

    std::uint32_t take_number(int base, std::size_t fewest_digits, std::size_t most_digits) {
        const std::string_view digits = rest_.substr(0, most_digits);
        std::uint32_t number = 0;
        const char* end =
            std::from_chars(digits.data(), digits.data() + digits.size(), number, base).ptr;
        if (std::cmp_less(end - digits.data(), fewest_digits)) {
            throw_bad_pattern(pattern_, "an escape lacks digits");
        }
        rest_.remove_prefix(end - digits.data());
        return number;
    }

    /// Java ignores the case of ASCII letters only, unless it is told otherwise.
    std::string with_java_case(std::string_view character) const {
        const bool exact = character.size() > 1 && has(java_flag::case_insensitive) &&
                           !has(java_flag::unicode_case | java_flag::unicode_classes);
        return exact ? fmt::format("(?-i:{})", character) : std::string(character);
    }

    std::string quoted(std::string_view literal, bool in_class) const {
        std::string text;
        while (!literal.empty()) {
            const std::string_view character = take_character(literal);
            if (character.size() == 1) {
                text += fmt::format("\\x{:02x}", character.front());
            } else {
                text += in_class ? std::string(character) : with_java_case(character);
            }
        }
        return text;
    }

    /// After a backslash.
    std::string escape(bool in_class) {
        if (take("Q")) {
            return quoted(take_through("\\E"), in_class);
        }
        if (take("u")) {
            std::uint32_t code = take_number(16, 4, 4);
            if (code >= 0xd800 && code < 0xdc00 && take("\\u")) {
                code = 0x10000 + ((code & 0x3ff) << 10) + (take_number(16, 4, 4) & 0x3ff);
            }
            return fmt::format("\\x{{{:x}}}", code);
        }
        if (take("0")) {
            const bool three_digits = !rest_.empty() && rest_.front() <= '3';
            return fmt::format("\\x{{{:x}}}", take_number(8, 1, three_digits ? 3 : 2));
        }
        if (const bool negated = rest_.starts_with('P'); take("p{") || take("P{")) {
            return property(take_through("}"), negated, in_class);
        }
        return fmt::format("\\{}", take_character(rest_));
    }

    static std::string property(std::string_view name, bool negated, bool in_class) {
        if (const std::string_view posix = look_up(posix_classes, name); !posix.empty()) {
            const std::string member = fmt::format("[:{}{}:]", negated ? "^" : "", posix);
            return in_class ? member : "[" + member + "]";
        }
        for (const std::string_view prefix : {"Is", "gc=", "general_category=", "script=", "sc="}) {
            name.remove_prefix(name.starts_with(prefix) ? prefix.size() : 0);
        }
        const std::string_view renamed = look_up(property_names, name);
        return fmt::format("\\{}{{{}}}", negated ? 'P' : 'p', renamed.empty() ? name : renamed);
    }

    /// After "(?". The flags that PCRE2 cannot set midway are set for the whole pattern.
    std::string inline_flags() {
        const std::string_view letters = rest_.substr(0, rest_.find_first_not_of("idmsuxU-"));
        rest_.remove_prefix(letters.size());
        std::string kept;
        bool turning_on = true;
        for (const char letter : letters) {
            turning_on &= letter != '-';
            const std::uint32_t flag = letter == 'd'   ? java_flag::unix_lines
                                       : letter == 'u' ? java_flag::unicode_case
                                       : letter == 'U' ? java_flag::unicode_classes
                                                       : 0;
            flags_ |= turning_on ? flag : 0;
            kept.append(flag == 0 ? 1 : 0, letter);
        }
        return kept;
    }

    /// After "[". PCRE2 has no classes within classes and no "&&", so those become look-aheads.
    std::string character_class(int depth) {
        if (depth > max_class_nesting) {
            throw_bad_pattern(pattern_, "its classes of characters are nested too deeply");
        }
        const bool negated = take("^");
        std::string required;
        std::string alternatives;
        std::string members = take("]") ? "\\]" : "";
        const auto either = [&] {
            const std::string all = alternatives + (members.empty() ? "" : "|[" + members + "]");
            alternatives.clear();
            members.clear();
            return all.empty() ? "(?s:.)" : "(?:" + all.substr(1) + ")";
        };
        while (!take("]")) {
            if (take("[")) {
                alternatives += "|" + character_class(depth + 1);
            } else if (take("&&")) {
                required += "(?=" + either() + ")";
            } else {
                members += class_member();
            }
        }
        if (required.empty() && alternatives.empty()) {
            return (negated ? "[^" : "[") + members + "]";
        }
        const std::string whole = required + either();
        return negated ? "(?:(?!" + whole + ")(?s:.))" : "(?:" + whole + ")";
    }

    std::string class_member() {
        if (take("\\")) {
            return escape(true);
        }
        const std::string_view character = take_character(rest_);
        const bool special = character.find_first_of("^:.=") == 0;
        return special ? quoted(character, true) : std::string(character);
    }

    std::string_view pattern_;
    std::string_view rest_;
    std::uint32_t flags_;
};

} // namespace

pcre_pattern translate_java_pattern(std::string_view pattern, std::uint32_t flags) {
    if ((flags & java_flag::canonical_equivalence) != 0) {
        throw error(error_code::unsupported,
                    "the regular expression flag CANON_EQ is not supported; leave it out");
    }
    return translator(pattern, flags).translate();
}

void throw_bad_pattern(std::string_view pattern, std::string_view fault) {
    throw error(error_code::invalid_argument,
                fmt::format("the regular expression {} is malformed: {}; put a backslash before a "
                            "character that is meant literally",
                            quote(pattern), fault));
}

} // namespace troupe::filtering
