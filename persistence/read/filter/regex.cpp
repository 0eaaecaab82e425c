#include "persistence/read/filter/regex.hpp"

#include <algorithm>
#include <array>
#include <optional>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>

#include "persistence/read/filter/filter_work.hpp"
#include "persistence/read/filter/java_pattern.hpp"
#include "persistence/read/filter/text_decoder.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/owned.hpp"

namespace troupe::filtering {
namespace {

// A match runs on an event loop, so its work is bounded: generously for the size of the value.
constexpr std::uint32_t base_steps = 1'000'000;
constexpr std::uint32_t steps_per_byte = 4;
constexpr std::size_t max_stack_size = 8 << 20;
constexpr std::size_t max_pattern_size = 256 << 10;

/// PCRE2 counts steps anew at each starting position, and a step may pass over the whole value. So
/// a match is first tried with few enough steps to be safe, and then under the eye of a clock.
std::uint32_t unwatched_steps(std::size_t size) {
    constexpr std::size_t most_bytes_passed = 1 << 30;
    constexpr std::size_t longest = 4096;
    const std::size_t starts = size + 1;
    return size > longest ? 0 : std::min(base_steps / starts, most_bytes_passed / starts / starts);
}

int watch_clock(pcre2_callout_block* /*position*/, void* /*unused*/) {
    return work_limit::current()->spent() ? PCRE2_ERROR_CALLOUT : 0;
}

/// The thread's limit, or one for this piece of work alone.
work_limit& limit_or(std::optional<work_limit>& own) {
    return work_limit::current() != nullptr ? *work_limit::current() : own.emplace();
}

std::uint32_t compile_options(std::uint32_t flags) {
    const auto option = [&](std::uint32_t flag, std::uint32_t same) {
        return (flags & flag) != 0 ? same : 0;
    };
    return PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C |
           option(java_flag::case_insensitive, PCRE2_CASELESS) |
           option(java_flag::comments, PCRE2_EXTENDED) |
           option(java_flag::multiline, PCRE2_MULTILINE) |
           option(java_flag::dot_all, PCRE2_DOTALL) | option(java_flag::unicode_classes, PCRE2_UCP);
}

std::string describe(int code) {
    std::array<PCRE2_UCHAR, 256> text{};
    pcre2_get_error_message(code, text.data(), text.size());
    return reinterpret_cast<const char*>(text.data());
}

PCRE2_SPTR units(std::string_view text) {
    return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

/// Matches on one thread never overlap, so they share a stack.
pcre2_jit_stack* thread_stack(void* /*unused*/) {
    thread_local const owned<pcre2_jit_stack, pcre2_jit_stack_free> stack(
        pcre2_jit_stack_create(32 << 10, max_stack_size, nullptr));
    return stack.get();
}

using compiled = owned<pcre2_code, pcre2_code_free>;

/// Null, with `failure` set, if it is malformed.
compiled compile(const pcre_pattern& pattern, std::uint32_t more_options, int& failure) {
    const owned<pcre2_compile_context, pcre2_compile_context_free> settings(
        pcre2_compile_context_create(nullptr));
    const bool unix_lines = (pattern.flags & java_flag::unix_lines) != 0;
    pcre2_set_newline(settings.get(), unix_lines ? PCRE2_NEWLINE_LF : PCRE2_NEWLINE_ANY);
    PCRE2_SIZE offset = 0;
    compiled code(pcre2_compile(units(pattern.text), pattern.text.size(),
                                compile_options(pattern.flags) | more_options, &failure, &offset,
                                settings.get()));
    if (code) {
        pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE);
    }
    return code;
}

/// Calls out before each item or, if it is too long for that, at each starting position.
compiled compile_watched(pcre_pattern pattern, std::string_view shown) {
    int failure = 0;
    compiled code = compile(pattern, PCRE2_AUTO_CALLOUT, failure);
    if (!code) {
        pattern.text.insert(0, "(?C)");
        code = compile(pattern, 0, failure);
    }
    if (!code) {
        throw_bad_pattern(shown, describe(failure));
    }
    return code;
}

} // namespace

struct regex::state {
    std::string pattern;
    text_decoder decoder;
    pcre_pattern translated;
    compiled code;
    compiled watched; ///< Made when it is first needed.
    owned<pcre2_match_context, pcre2_match_context_free> context;
    owned<pcre2_match_data, pcre2_match_data_free> match;

    int run(const compiled& which, std::string_view text, std::uint32_t steps) const {
        pcre2_set_match_limit(context.get(), steps);
        return pcre2_match(which.get(), units(text), text.size(), 0, PCRE2_NO_UTF_CHECK,
                           match.get(), context.get());
    }
};

regex::regex(std::string_view pattern, std::uint32_t flags, const std::string& charset)
    : state_(std::make_unique<state>(state{std::string(pattern), text_decoder(charset)})) {
    if (pattern.size() > max_pattern_size) {
        throw_bad_pattern(pattern, "it is longer than 256 KiB");
    }
    std::optional<work_limit> own;
    limit_or(own).check();
    state_->translated = translate_java_pattern(text_decoder("UTF-8").decode(pattern), flags);
    int failure = 0;
    state_->code = compile(state_->translated, 0, failure);
    if (!state_->code) {
        throw_bad_pattern(pattern, describe(failure));
    }
    state_->match.reset(pcre2_match_data_create(1, nullptr));
    state_->context.reset(pcre2_match_context_create(nullptr));
    pcre2_set_heap_limit(state_->context.get(), max_stack_size >> 10);
    pcre2_set_callout(state_->context.get(), watch_clock, nullptr);
    pcre2_jit_stack_assign(state_->context.get(), thread_stack, nullptr);
}

regex::~regex() = default;

bool regex::occurs_in(std::string_view bytes) {
    std::optional<work_limit> own;
    limit_or(own).check();
    const std::string_view text = state_->decoder.decode(bytes);
    const std::uint32_t steps = unwatched_steps(text.size());
    int outcome = steps > 0 ? state_->run(state_->code, text, steps) : PCRE2_ERROR_MATCHLIMIT;
    if (outcome == PCRE2_ERROR_MATCHLIMIT) {
        if (!state_->watched) {
            state_->watched = compile_watched(state_->translated, state_->pattern);
        }
        outcome = state_->run(state_->watched, text, base_steps + (steps_per_byte * text.size()));
    }
    if (outcome < 0 && outcome != PCRE2_ERROR_NOMATCH) {
        throw error(error_code::too_large,
                    fmt::format("the regular expression {} backtracks too much on {}; anchor it, "
                                "or avoid a repeat within a repeat",
                                quote(state_->pattern), quote(bytes)));
    }
    return outcome >= 0;
}

} // namespace troupe::filtering
