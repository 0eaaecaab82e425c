#include "protocol/filter_language/call.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include <fmt/core.h>

#include "protocol/filter_language/parser.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/digits.hpp"

namespace troupe {
namespace filter_language {
namespace {

using namespace filters;

constexpr std::array<std::pair<std::string_view, compare_operator>, 6> operators{{
    {"<", compare_operator::less},
    {"<=", compare_operator::less_or_equal},
    {"=", compare_operator::equal},
    {"!=", compare_operator::not_equal},
    {">=", compare_operator::greater_or_equal},
    {">", compare_operator::greater},
}};

struct comparator_name {
    std::string_view prefix;
    comparator_kind kind;
    std::uint32_t more_regex_flags = 0;
};

constexpr std::array<comparator_name, 5> comparators{{
    {"binary:", comparator_kind::binary},
    {"binaryprefix:", comparator_kind::binary_prefix},
    {"regexstring:", comparator_kind::regex},
    {"regexstringnocase:", comparator_kind::regex, 2},
    {"substring:", comparator_kind::substring},
}};

bool same_letter(char left, char right) {
    return std::tolower(static_cast<unsigned char>(left)) ==
           std::tolower(static_cast<unsigned char>(right));
}

bool same_word(std::string_view left, std::string_view right) {
    return std::ranges::equal(left, right, same_letter);
}

/// Hands out a call's arguments in order, each as the type that its filter wants.
class arguments {
public:
    arguments(const call& written, std::string_view usage) : call_(written), usage_(usage) {}

    bool more() const {
        return taken_ < call_.arguments.size();
    }

    void expect_end() const {
        if (more()) {
            refuse(call_.arguments[taken_], "too many arguments");
        }
    }

    std::string text() {
        const std::string_view written = next();
        if (!written.starts_with('\'')) {
            refuse(written,
                   fmt::format("{} needs single quotes", printable(written.substr(0, 40))));
        }
        std::string bytes;
        for (std::size_t at = 1; at + 1 < written.size(); ++at) {
            bytes += written[at];
            at += written[at] == '\'' ? 1 : 0;
        }
        return bytes;
    }

    std::optional<std::string> text_unless_empty() {
        std::string bytes = text();
        return bytes.empty() ? std::nullopt : std::optional(std::move(bytes));
    }

    std::uint64_t number() {
        const std::string_view written = next();
        const std::int64_t value = parse_number<std::int64_t>(written).value_or(-1);
        if (value < 0) {
            refuse(written, "expected a whole number from 0 to 2^63 - 1, without quotes");
        }
        return value;
    }

    bool flag() {
        const std::string_view written = next();
        const bool is_true = same_word(written, "true");
        if (!is_true && !same_word(written, "false")) {
            refuse(written, "expected true or false, without quotes");
        }
        return is_true;
    }

    comparison test() {
        const std::string_view symbol = next();
        const auto* op = std::ranges::find_if(
            operators, [&](const auto& entry) { return entry.first == symbol; });
        if (op == operators.end()) {
            refuse(symbol, "expected one of < <= = != >= >, without quotes");
        }
        comparison made{op->second, next_comparator()};
        const bool orders = made.comparator.kind == comparator_kind::binary ||
                            made.comparator.kind == comparator_kind::binary_prefix;
        if (!orders && symbol != "=" && symbol != "!=") {
            throw mistake{symbol.data(),
                          "a substring or regular expression has no order; use = or !="};
        }
        return made;
    }

private:
    comparator next_comparator() {
        const std::string written = text();
        for (const auto& [prefix, kind, more_regex_flags] : comparators) {
            if (written.starts_with(prefix)) {
                comparator made{kind, written.substr(prefix.size())};
                made.regex_flags |= more_regex_flags;
                return made;
            }
        }
        throw mistake{call_.arguments[taken_ - 1].data(),
                      fmt::format("{} names no comparator; start it with binary:, binaryprefix:, "
                                  "substring:, regexstring: or regexstringnocase:",
                                  quote(written))};
    }

    std::string_view next() {
        if (!more()) {
            refuse(call_.name, "too few arguments");
        }
        return call_.arguments[taken_++];
    }

    [[noreturn]] void refuse(std::string_view where, std::string_view fault) const {
        throw mistake{where.data(), fmt::format("{}; write {}({})", fault, call_.name, usage_)};
    }

    const call& call_;
    std::string_view usage_;
    std::size_t taken_ = 0;
};

template <class Rule>
rule with_test(arguments& given) {
    return Rule{given.test()};
}

template <class Rule>
rule with_text(arguments& given) {
    return Rule{given.text()};
}

template <class Rule>
rule with_number(arguments& given) {
    return Rule{given.number()};
}

template <bool ExcludeColumn>
rule read_single_column_value(arguments& given) {
    single_column_value made{given.text(), given.text(), given.test()};
    made.exclude_column = ExcludeColumn;
    if (given.more()) {
        made.reject_if_missing = given.flag();
        made.latest_version_only = given.flag();
    }
    return made;
}

rule read_column_pagination(arguments& given) {
    return column_pagination{given.number(), given.number()};
}

rule read_column_range(arguments& given) {
    return column_range{given.text_unless_empty(), given.flag(), given.text_unless_empty(),
                        given.flag()};
}

rule read_column_value(arguments& given) {
    return column_value{given.text(), given.text(), given.test()};
}

rule read_dependent_column(arguments& given) {
    dependent_column made{given.text(), given.text(), given.more() && given.flag()};
    if (given.more()) {
        made.test = given.test();
    }
    return made;
}

rule read_first_key_only(arguments& /*given*/) {
    return first_key_only{};
}

rule read_key_only(arguments& given) {
    return key_only{given.more() && given.flag()};
}

rule read_multiple_column_prefix(arguments& given) {
    multiple_column_prefix made;
    while (given.more()) {
        made.prefixes.push_back(given.text());
    }
    return made;
}

rule read_timestamps(arguments& given) {
    timestamps made;
    while (given.more()) {
        made.stamps.push_back(static_cast<stamp>(given.number()));
    }
    return made;
}

struct known_filter {
    std::string_view name;
    std::string_view usage;
    rule (*read)(arguments&);
};

constexpr std::string_view single_column_usage =
    "'family', 'qualifier', =, 'binary:value'[, REJECT_IF_MISSING, LATEST_VERSION_ONLY]";

constexpr std::array<known_filter, 19> known_filters{{
    {"ColumnCountGetFilter", "COLUMNS", with_number<column_count>},
    {"ColumnPaginationFilter", "LIMIT, OFFSET", read_column_pagination},
    {"ColumnPrefixFilter", "'prefix'", with_text<column_prefix>},
    {"ColumnRangeFilter", "'first', true, 'last', false", read_column_range},
    {"ColumnValueFilter", "'family', 'qualifier', =, 'binary:value'", read_column_value},
    {"DependentColumnFilter", "'family', 'qualifier'[, DROP_COLUMN[, =, 'binary:value']]",
     read_dependent_column},
    {"FamilyFilter", "=, 'binary:family'", with_test<family>},
    {"FirstKeyOnlyFilter", "", read_first_key_only},
    {"InclusiveStopFilter", "'row'", with_text<inclusive_stop>},
    {"KeyOnlyFilter", "[LENGTH_AS_VALUE]", read_key_only},
    {"MultipleColumnPrefixFilter", "'prefix', ...", read_multiple_column_prefix},
    {"PageFilter", "ROWS", with_number<page>},
    {"PrefixFilter", "'prefix'", with_text<prefix>},
    {"QualifierFilter", "=, 'binary:qualifier'", with_test<qualifier>},
    {"RowFilter", "=, 'binary:row'", with_test<row>},
    {"SingleColumnValueExcludeFilter", single_column_usage, read_single_column_value<true>},
    {"SingleColumnValueFilter", single_column_usage, read_single_column_value<false>},
    {"TimestampsFilter", "MILLISECONDS, ...", read_timestamps},
    {"ValueFilter", "=, 'binary:value'", with_test<value>},
}};

/// How many letters must be added, dropped or changed to turn one name into the other.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> costs(to.size() + 1);
    for (std::size_t column = 0; column < costs.size(); ++column) {
        costs[column] = column;
    }
    for (const char letter : from) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t column = 1; column < costs.size(); ++column) {
            const bool same = same_letter(letter, to[column - 1]);
            const std::size_t cost =
                std::min({costs[column] + 1, costs[column - 1] + 1, diagonal + (same ? 0 : 1)});
            diagonal = std::exchange(costs[column], cost);
        }
    }
    return costs.back();
}

[[noreturn]] void refuse_name(std::string_view name) {
    const auto distance = [&](const known_filter& known) {
        return edit_distance(name.substr(0, 64), known.name);
    };
    const known_filter& nearest = *std::ranges::min_element(known_filters, {}, distance);
    const std::string advice = distance(nearest) <= 3
                                   ? fmt::format("did you mean {}?", nearest.name)
                                   : "the shell's show_filters lists those that there are";
    throw mistake{name.data(), fmt::format("there is no filter {}; {}", quote(name), advice)};
}

} // namespace

filter interpret(const call& written) {
    const auto* known = std::ranges::find(known_filters, written.name, &known_filter::name);
    if (known == known_filters.end()) {
        refuse_name(written.name);
    }
    arguments given(written, known->usage);
    filter made{known->read(given)};
    given.expect_end();
    return made;
}

} // namespace filter_language

std::vector<std::string_view> filter_names() {
    std::vector<std::string_view> names;
    names.reserve(filter_language::known_filters.size());
    for (const auto& known : filter_language::known_filters) {
        names.push_back(known.name);
    }
    return names;
}

} // namespace troupe
