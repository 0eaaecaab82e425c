#include "protocol/rest/filter_model.hpp"

#include <array>

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "protocol/filter_language/parser.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/filter.hpp"
#include "protocol/rest/base64.hpp"
#include "protocol/rest/document_reader.hpp"
#include "protocol/rest/values.hpp"

namespace troupe::rest {

namespace {

using namespace filters;

template <class Value>
using named = std::pair<std::string_view, Value>;

std::string text_in(const fields& from, std::string_view name) {
    return text_of(from.required(name), name);
}

std::string bytes_in(const fields& from, std::string_view name) {
    return read_base64(text_in(from, name), name);
}

std::uint64_t count_in(const fields& from, std::string_view name) {
    return read_integer(text_in(from, name), name, 0);
}

template <class Value, std::size_t Size>
Value choice_in(const fields& from, std::string_view name,
                const std::array<named<Value>, Size>& choices) {
    const std::string given = text_in(from, name);
    std::string names;
    for (const auto& [choice, value] : choices) {
        if (choice == given) {
            return value;
        }
        names.append(names.empty() ? "" : ", ").append(choice);
    }
    refuse(
        fmt::format("in the filter, '{}' is {}, but must be one of {}", name, quote(given), names));
}

comparator read_comparator(const fields& from) {
    using enum comparator_kind;
    const comparator_kind kind = choice_in(from, "type",
                                           std::to_array<named<comparator_kind>>({
                                               {"BinaryComparator", binary},
                                               {"BinaryPrefixComparator", binary_prefix},
                                               {"BitComparator", bit_and},
                                               {"NullComparator", null},
                                               {"RegexStringComparator", regex},
                                               {"SubstringComparator", substring},
                                           }));
    switch (kind) {
    case null:
        return {kind};
    case regex:
    case substring:
        return {kind, text_in(from, "value")};
    case bit_and:
        return {choice_in(from, "op",
                          std::to_array<named<comparator_kind>>(
                              {{"AND", bit_and}, {"OR", bit_or}, {"XOR", bit_xor}})),
                bytes_in(from, "value")};
    default:
        return {kind, bytes_in(from, "value")};
    }
}

comparison read_test(const fields& from) {
    using enum compare_operator;
    constexpr auto operators = std::to_array<named<compare_operator>>({
        {"LESS", less},
        {"LESS_OR_EQUAL", less_or_equal},
        {"EQUAL", equal},
        {"NOT_EQUAL", not_equal},
        {"GREATER_OR_EQUAL", greater_or_equal},
        {"GREATER", greater},
        {"NO_OP", no_op},
    });
    return {choice_in(from, "op", operators),
            read_comparator({from.required("comparator"), "comparator", {"type", "value", "op"}})};
}

/// Counts a filter's parts and depth as it goes.
class tree_reader {
public:
    rule read(const boost::json::value& model);

    std::span<const boost::json::value> parts_in(const fields& from, std::string_view name) {
        from.required(name);
        check_filter_parts(parts_ += from.list(name).size());
        return from.list(name);
    }

    std::vector<filter> members_in(const fields& from) {
        check_filter_nesting(++depth_);
        std::vector<filter> members;
        for (const auto& each : parts_in(from, "filters")) {
            members.push_back({read(each)});
        }
        --depth_;
        return members;
    }

private:
    std::size_t parts_ = 0;
    int depth_ = 0;
};

template <class Rule>
rule plain(const fields& /*from*/, tree_reader& /*tree*/) {
    return Rule{};
}

template <class Rule>
rule with_bytes(const fields& from, tree_reader& /*tree*/) {
    return Rule{bytes_in(from, "value")};
}

template <class Rule>
rule with_test(const fields& from, tree_reader& /*tree*/) {
    return Rule{read_test(from)};
}

template <class Rule>
rule with_inner(const fields& from, tree_reader& tree) {
    std::vector<filter> members = tree.members_in(from);
    if (members.size() != 1) {
        refuse(fmt::format("a {} takes one filter, not {}", text_in(from, "type"), members.size()));
    }
    return Rule{make_filter(std::move(members.front().rule))};
}

rule read_list(const fields& from, tree_reader& tree) {
    const bool all =
        choice_in(from, "op",
                  std::to_array<named<bool>>({{"MUST_PASS_ALL", true}, {"MUST_PASS_ONE", false}}));
    return all ? rule(all_of{tree.members_in(from)}) : rule(any_of{tree.members_in(from)});
}

template <bool Excludes>
rule read_single_column_value(const fields& from, tree_reader& /*tree*/) {
    return single_column_value{bytes_in(from, "family"),
                               from.bytes("qualifier").value_or(""),
                               read_test(from),
                               from.flag("ifMissing").value_or(false),
                               from.flag("latestVersion").value_or(true),
                               Excludes};
}

rule read_dependent_column(const fields& from, tree_reader& /*tree*/) {
    return dependent_column{bytes_in(from, "family"), from.bytes("qualifier").value_or(""),
                            from.flag("dropDependentColumn").value_or(false),
                            from.find("comparator") == nullptr ? std::nullopt
                                                               : std::optional(read_test(from))};
}

rule read_column_count(const fields& from, tree_reader& /*tree*/) {
    return column_count{count_in(from, "limit")};
}

rule read_column_pagination(const fields& from, tree_reader& /*tree*/) {
    return column_pagination{count_in(from, "limit"), count_in(from, "offset")};
}

rule read_column_range(const fields& from, tree_reader& /*tree*/) {
    return column_range{from.bytes("minColumn"), from.flag("minColumnInclusive").value_or(true),
                        from.bytes("maxColumn"), from.flag("maxColumnInclusive").value_or(false)};
}

rule read_page(const fields& from, tree_reader& /*tree*/) {
    return page{count_in(from, "value")};
}

rule read_random_row(const fields& from, tree_reader& /*tree*/) {
    random_row made;
    if (!absl::SimpleAtof(text_in(from, "chance"), &made.chance)) {
        refuse("the chance of a RandomRowFilter must be a number from 0 to 1");
    }
    return made;
}

rule read_prefixes(const fields& from, tree_reader& tree) {
    multiple_column_prefix made;
    for (const auto& each : tree.parts_in(from, "prefixes")) {
        made.prefixes.push_back(read_base64(text_of(each, "prefixes"), "a prefix"));
    }
    return made;
}

rule read_timestamps(const fields& from, tree_reader& tree) {
    timestamps made;
    for (const auto& each : tree.parts_in(from, "timestamps")) {
        made.stamps.push_back(stamp{read_integer(text_of(each, "timestamps"), "a timestamp", 0)});
    }
    return made;
}

rule read_row_ranges(const fields& from, tree_reader& tree) {
    multi_row_range made;
    for (const auto& each : tree.parts_in(from, "ranges")) {
        const fields range(each, "range",
                           {"startRow", "startRowInclusive", "stopRow", "stopRowInclusive"});
        made.ranges.push_back(
            {range.bytes("startRow").value_or(""), range.flag("startRowInclusive").value_or(true),
             range.bytes("stopRow").value_or(""), range.flag("stopRowInclusive").value_or(false)});
    }
    return made;
}

/// Java's client may send a mask as it keeps it, with 0xFF for a fixed byte.
rule read_fuzzy_row(const fields& from, tree_reader& tree) {
    fuzzy_row made;
    for (const auto& each : tree.parts_in(from, "fuzzyKeys")) {
        const fields key(each, "fuzzy key", {"key", "mask"});
        std::string mask = bytes_in(key, "mask");
        for (char& byte : mask) {
            byte = byte == 0 || byte == '\xff' ? 0 : 1;
        }
        made.keys.push_back({bytes_in(key, "key"), std::move(mask)});
    }
    return made;
}

constexpr auto readers = std::to_array<named<rule (*)(const fields&, tree_reader&)>>({
    {"ColumnCountGetFilter", read_column_count},
    {"ColumnPaginationFilter", read_column_pagination},
    {"ColumnPrefixFilter", with_bytes<column_prefix>},
    {"ColumnRangeFilter", read_column_range},
    {"DependentColumnFilter", read_dependent_column},
    {"FamilyFilter", with_test<family>},
    {"FilterList", read_list},
    {"FirstKeyOnlyFilter", plain<first_key_only>},
    {"FuzzyRowFilter", read_fuzzy_row},
    {"InclusiveStopFilter", with_bytes<inclusive_stop>},
    {"KeyOnlyFilter", plain<key_only>},
    {"MultiRowRangeFilter", read_row_ranges},
    {"MultipleColumnPrefixFilter", read_prefixes},
    {"PageFilter", read_page},
    {"PrefixFilter", with_bytes<prefix>},
    {"QualifierFilter", with_test<qualifier>},
    {"RandomRowFilter", read_random_row},
    {"RowFilter", with_test<row>},
    {"SingleColumnValueExcludeFilter", read_single_column_value<true>},
    {"SingleColumnValueFilter", read_single_column_value<false>},
    {"SkipFilter", with_inner<skip>},
    {"TimestampsFilter", read_timestamps},
    {"ValueFilter", with_test<value>},
    {"WhileMatchFilter", with_inner<while_match>},
});

rule tree_reader::read(const boost::json::value& model) {
    const fields from(model, "filter",
                      {"type",
                       "op",
                       "comparator",
                       "value",
                       "filters",
                       "limit",
                       "offset",
                       "family",
                       "qualifier",
                       "ifMissing",
                       "latestVersion",
                       "minColumn",
                       "minColumnInclusive",
                       "maxColumn",
                       "maxColumnInclusive",
                       "dropDependentColumn",
                       "chance",
                       "prefixes",
                       "ranges",
                       "timestamps",
                       "fuzzyKeys"});
    return choice_in(from, "type", readers)(from, *this);
}

} // namespace

std::shared_ptr<const filter> read_filter(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    if (first == text.npos || text[first] != '{') {
        return parse_filter(text);
    }
    return make_filter(tree_reader().read(parse_document(text, format::json, "filter")));
}

} // namespace troupe::rest
