#include "persistence/read/filter/regex.hpp"

#include <array>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>

#include "persistence/read/filter/java_pattern.hpp"
#include "persistence/read/filter/text_decoder.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::filtering {
namespace {

// A match runs on an event loop, so its work is bounded: generously for the size of the value.
constexpr std::uint32_t base_steps = 1'000'000;
constexpr std::uint32_t steps_per_byte = 4;
constexpr std::size_t max_stack_size = 8 << 20;

template <auto Release>
struct releaser {
    void operator()(auto* held) const {
        Release(held);
    }
};

template <class Resource, auto Release>
using owned = std::unique_ptr<Resource, releaser<Release>>;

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

} // namespace

struct regex::state {
    std::string pattern;
    text_decoder decoder;
    owned<pcre2_code, pcre2_code_free> code;
    owned<pcre2_match_context, pcre2_match_context_free> context;
    owned<pcre2_match_data, pcre2_match_data_free> match;
};

regex::regex(std::string_view pattern, std::uint32_t flags, const std::string& charset)
    : state_(std::make_unique<state>(state{std::string(pattern), text_decoder(charset)})) {
    const pcre_pattern translated =
        translate_java_pattern(text_decoder("UTF-8").decode(pattern), flags);
    const owned<pcre2_compile_context, pcre2_compile_context_free> settings(
        pcre2_compile_context_create(nullptr));
    const bool unix_lines = (translated.flags & java_flag::unix_lines) != 0;
    pcre2_set_newline(settings.get(), unix_lines ? PCRE2_NEWLINE_LF : PCRE2_NEWLINE_ANY);

    int failure = 0;
    PCRE2_SIZE offset = 0;
    state_->code.reset(pcre2_compile(units(translated.text), translated.text.size(),
                                     compile_options(translated.flags), &failure, &offset,
                                     settings.get()));
    if (!state_->code) {
        throw_bad_pattern(pattern, describe(failure));
    }
    pcre2_jit_compile(state_->code.get(), PCRE2_JIT_COMPLETE);
    state_->match.reset(pcre2_match_data_create(1, nullptr));
    state_->context.reset(pcre2_match_context_create(nullptr));
    pcre2_set_heap_limit(state_->context.get(), max_stack_size >> 10);
    pcre2_jit_stack_assign(state_->context.get(), thread_stack, nullptr);
}

regex::~regex() = default;

bool regex::occurs_in(std::string_view bytes) {
    const std::string_view text = state_->decoder.decode(bytes);
    pcre2_set_match_limit(state_->context.get(), base_steps + steps_per_byte * text.size());
    const int outcome = pcre2_match(state_->code.get(), units(text), text.size(), 0,
                                    PCRE2_NO_UTF_CHECK, state_->match.get(), state_->context.get());
    if (outcome < 0 && outcome != PCRE2_ERROR_NOMATCH) {
        throw error(error_code::too_large,
                    fmt::format("the regular expression {} backtracks too much on {}; anchor it, "
                                "or avoid a repeat within a repeat",
                                quote(state_->pattern), quote(bytes)));
    }
    return outcome >= 0;
}

} // namespace troupe::filtering
