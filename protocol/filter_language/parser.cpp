#include "protocol/filter_language/parser.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <tao/pegtl/ascii.hpp>
#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/parse.hpp>
#include <tao/pegtl/rules.hpp>
#include <tao/pegtl/utf8.hpp>

#include "protocol/filter_language/call.hpp"
#include "protocol/model/error.hpp"

namespace troupe {
namespace filter_language {
namespace {

namespace peg = tao::pegtl;

/// Collects filters as the grammar meets them. No rule with an action is ever backed out of.
class builder {
public:
    /// At an opening parenthesis, SKIP or WHILE.
    void descend(const char* at) {
        if (std::cmp_greater_equal(open_.size(), max_filter_nesting)) {
            throw mistake{at, fmt::format("the filter is nested more than {} deep; join filters "
                                          "without parentheses where they share an operator",
                                          max_filter_nesting)};
        }
        open_.push_back(at);
    }

    void ascend() {
        open_.pop_back();
    }

    const char* innermost_opening() const {
        return open_.back();
    }

    void start_call(std::string_view name) {
        check_filter_parts(++parts_);
        call_.name = name;
        call_.arguments.clear();
    }

    void add_argument(std::string_view argument) {
        check_filter_parts(parts_ + call_.arguments.size());
        call_.arguments.push_back(argument);
    }

    void end_call() {
        filters_.push_back(interpret(call_));
    }

    template <class Wrapper>
    void wrap() {
        filter& last = filters_.back();
        last.rule = Wrapper{make_filter(std::move(last.rule))};
        ascend();
    }

    void start_list() {
        list_starts_.push_back(filters_.size());
    }

    template <class List>
    void end_list() {
        const auto first = filters_.begin() + static_cast<std::ptrdiff_t>(list_starts_.back());
        list_starts_.pop_back();
        if (filters_.end() - first > 1) {
            List list{{std::make_move_iterator(first), std::make_move_iterator(filters_.end())}};
            filters_.erase(first, filters_.end());
            filters_.push_back({std::move(list)});
        }
    }

    std::shared_ptr<const filter> finish() {
        return make_filter(std::move(filters_.back().rule));
    }

private:
    std::vector<filter> filters_;
    std::vector<std::size_t> list_starts_;
    std::vector<const char*> open_;
    call call_;
    std::size_t parts_ = 0;
};

// Rules that report a mistake. Each has a `message`, and is reported where its match begins.

struct curly_quote : peg::utf8::one<U'‘', U'’', U'“', U'”'> {
    static constexpr auto message = "this is a curly quote; type a straight one, '";
};

struct double_quote : peg::one<'"'> {
    static constexpr auto message = "text in a filter takes single quotes; write ' for \"";
};

struct unclosed_quote : peg::one<'\''> {
    static constexpr auto message =
        "this quote is never closed; end the text with ', and write '' for a quote within it";
};

struct curly_closing_quote : peg::seq<peg::one<'\''>, peg::until<curly_quote, peg::not_one<'\''>>> {
};

struct missing_argument : peg::success {
    static constexpr auto message = "expected an argument, or ) to end them";
};

struct missing_comma : peg::success {
    static constexpr auto message =
        "expected a comma or ) after the argument; write '' for a quote within text";
};

struct missing_arguments : peg::success {
    static constexpr auto message = "expected ( after the filter's name; write () if it is empty";
};

struct missing_filter : peg::success {
    static constexpr auto message = "expected a filter, such as PrefixFilter('a')";
};

struct missing_operator : peg::success {
    static constexpr auto message = "expected AND or OR, in capitals, between filters";
};

struct stray_parenthesis : peg::one<')'> {
    static constexpr auto message = "this ) closes nothing; remove it, or add a ( before it";
};

struct unclosed_parenthesis : peg::eof {};

template <class Rule, class... Mistakes>
using expect = peg::sor<Rule, curly_quote, Mistakes...>;

// The grammar. SKIP and WHILE bind tightest, then AND, then OR.

using blanks = peg::star<peg::space>;

using quoted = peg::seq<peg::one<'\''>, peg::star<peg::sor<peg::two<'\''>, peg::not_one<'\''>>>,
                        peg::one<'\''>>;
using bare = peg::plus<peg::not_at<peg::space>, peg::not_at<curly_quote>,
                       peg::not_one<',', '(', ')', '\'', '"'>>;

struct argument : peg::sor<quoted, bare> {};
struct name : peg::identifier {};
struct call_end : peg::one<')'> {};

using next_argument =
    expect<argument, double_quote, curly_closing_quote, unclosed_quote, missing_argument>;
// As in HBase, a blank will do for a comma.
using separator =
    peg::sor<peg::seq<blanks, peg::one<','>>, peg::plus<peg::space>, peg::at<peg::one<')'>>>;
using argument_list = peg::until<call_end, next_argument, expect<separator, missing_comma>, blanks>;
using filter_call =
    peg::seq<name, blanks, expect<peg::one<'('>, missing_arguments>, blanks, argument_list>;

struct term;
struct disjunction;
struct list_start : peg::success {};

struct skip_word : peg::keyword<'S', 'K', 'I', 'P'> {};
struct while_word : peg::keyword<'W', 'H', 'I', 'L', 'E'> {};
struct opening : peg::one<'('> {};
using and_word = peg::keyword<'A', 'N', 'D'>;
using or_word = peg::keyword<'O', 'R'>;

struct skipped : peg::seq<skip_word, term> {};
struct while_matched : peg::seq<while_word, term> {};
struct group : peg::seq<opening, disjunction,
                        expect<peg::one<')'>, unclosed_parenthesis, missing_operator>> {};

using operand = peg::sor<skipped, while_matched, group,
                         peg::seq<peg::not_at<peg::sor<and_word, or_word>>, filter_call>>;

struct term : peg::seq<blanks, expect<operand, missing_filter>, blanks> {};
struct conjunction : peg::seq<list_start, peg::list<term, and_word>> {};
struct disjunction : peg::seq<list_start, peg::list<conjunction, or_word>> {};

using whole = peg::seq<disjunction, expect<peg::eof, stray_parenthesis, missing_operator>>;

template <class Rule, class... Rules>
constexpr bool is_one_of = (std::is_same_v<Rule, Rules> || ...);

template <class Rule>
concept acted_on =
    requires { Rule::message; } ||
    is_one_of<Rule, unclosed_parenthesis, name, argument, call_end, skip_word, while_word, opening,
              skipped, while_matched, group, list_start, conjunction, disjunction>;

template <class Rule>
struct action : peg::nothing<Rule> {};

template <acted_on Rule>
struct action<Rule> {
    static void apply(const auto& matched, builder& built) {
        if constexpr (requires { Rule::message; }) {
            throw mistake{matched.begin(), Rule::message};
        } else if constexpr (is_one_of<Rule, unclosed_parenthesis>) {
            throw mistake{built.innermost_opening(),
                          "this ( is never closed; add a ) or remove it"};
        } else if constexpr (is_one_of<Rule, name>) {
            built.start_call(matched.string_view());
        } else if constexpr (is_one_of<Rule, argument>) {
            built.add_argument(matched.string_view());
        } else if constexpr (is_one_of<Rule, call_end>) {
            built.end_call();
        } else if constexpr (is_one_of<Rule, skip_word, while_word, opening>) {
            built.descend(matched.begin());
        } else if constexpr (is_one_of<Rule, skipped>) {
            built.wrap<filters::skip>();
        } else if constexpr (is_one_of<Rule, while_matched>) {
            built.wrap<filters::while_match>();
        } else if constexpr (is_one_of<Rule, group>) {
            built.ascend();
        } else if constexpr (is_one_of<Rule, list_start>) {
            built.start_list();
        } else if constexpr (is_one_of<Rule, conjunction>) {
            built.end_list<filters::all_of>();
        } else {
            built.end_list<filters::any_of>();
        }
    }
};

std::size_t count_characters(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

} // namespace
} // namespace filter_language

std::shared_ptr<const filter> parse_filter(std::string_view text) {
    using namespace filter_language;
    try {
        builder built;
        peg::memory_input<peg::tracking_mode::lazy> input(text.data(), text.size(), "");
        ensure(peg::parse<whole, action>(input, built), "the filter grammar reports every mistake");
        return built.finish();
    } catch (const mistake& found) {
        const std::size_t position = count_characters({text.data(), found.at}) + 1;
        throw error(error_code::invalid_argument,
                    fmt::format("in the filter at position {}: {}", position, found.message));
    }
}

} // namespace troupe
