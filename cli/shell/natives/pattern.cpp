// Regular expressions, which mruby lacks, by PCRE2.
#include <array>

#include <fmt/core.h>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "cli/shell/natives/natives.hpp"
#include "protocol/model/owned.hpp"

namespace troupe::shell {

namespace {

[[noreturn]] void throw_pattern_error(const std::string& pattern, int code) {
    std::array<PCRE2_UCHAR, 200> reason{};
    pcre2_get_error_message(code, reason.data(), reason.size());
    throw error(error_code::invalid_argument,
                fmt::format("bad regular expression {}: {}; for any text write .*", quote(pattern),
                            reinterpret_cast<const char*>(reason.data())));
}

std::uint32_t compile_flags(const value& request) {
    const std::string letters = request["flags"].text_or("");
    const auto flag = [&letters](char letter, std::uint32_t meaning) {
        return letters.find(letter) != std::string::npos ? meaning : 0;
    };
    return PCRE2_MULTILINE | flag('i', PCRE2_CASELESS) | flag('m', PCRE2_DOTALL) |
           flag('x', PCRE2_EXTENDED) |
           (request["whole"].truthy() ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0);
}

/// The start and end of the first match and of each group, or nil.
value search(const value& request) {
    const std::string& pattern = request["pattern"].text();
    const std::string& text = request["text"].text();

    int fault = 0;
    PCRE2_SIZE fault_offset = 0;
    const owned<pcre2_code, pcre2_code_free> code(
        pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                      compile_flags(request), &fault, &fault_offset, nullptr));
    if (!code) {
        throw_pattern_error(pattern, fault);
    }

    const owned<pcre2_match_data, pcre2_match_data_free> match(
        pcre2_match_data_create_from_pattern(code.get(), nullptr));
    const int groups = pcre2_match(
        code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
        static_cast<PCRE2_SIZE>(request["from"].integer_or(0)), 0, match.get(), nullptr);
    if (groups == PCRE2_ERROR_NOMATCH || groups == PCRE2_ERROR_BADOFFSET) {
        return {};
    }
    if (groups < 0) {
        throw_pattern_error(pattern, groups);
    }

    list spans;
    const PCRE2_SIZE* offset = pcre2_get_ovector_pointer(match.get());
    for (auto left = pcre2_get_ovector_count(match.get()); left > 0; --left, offset += 2) {
        spans.push_back(offset[0] == PCRE2_UNSET ? value() : list{offset[0], offset[1]});
    }
    return spans;
}

} // namespace

void define_pattern_natives(interpreter& ruby) {
    ruby.define("search", search);
}

} // namespace troupe::shell
