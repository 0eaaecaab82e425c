#include "protocol/hbase/filter_codec.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "protocol/hbase/filter.pb.h"
#include "protocol/hbase/spark_filter.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/filter.hpp"

namespace troupe::hbase {
namespace {

using namespace filters;
namespace wire = filter_pb;

/// Each level of a tree holds a copy of the levels within it, so their sizes are added up.
constexpr std::size_t max_total_size = 64 << 20;

/// A Java object of one of HBase's classes, as it was sent.
class instance {
public:
    instance(std::string_view class_name, std::string_view serialized)
        : class_name_(class_name), serialized_(serialized) {}

    explicit instance(const wire::Instance& sent) : instance(sent.name(), sent.serialized()) {}

    bool is(std::string_view stock_class) const {
        constexpr std::string_view package = "org.apache.hadoop.hbase.filter.";
        return class_name_.starts_with(package) &&
               class_name_.substr(package.size()) == stock_class;
    }

    std::size_t size() const {
        return serialized_.size();
    }

    template <class Message>
    Message as() const {
        Message message;
        require(message.ParsePartialFromArray(serialized_.data(),
                                              static_cast<int>(serialized_.size())) &&
                message.IsInitialized());
        return message;
    }

    std::string bytes() const {
        return as<wire::Bytes>().value();
    }

    std::vector<std::string> list() const {
        const auto message = as<wire::BytesList>();
        return {message.values().begin(), message.values().end()};
    }

    std::uint64_t count(std::int64_t number) const {
        require(number >= 0);
        return number;
    }

    std::uint64_t count() const {
        return count(as<wire::Number>().value());
    }

    void require(bool sound) const {
        if (!sound) {
            throw error(error_code::invalid_argument,
                        fmt::format("the {} in the request is malformed; check its arguments",
                                    quote(class_name_)));
        }
    }

    [[noreturn]] void refuse(std::string_view kind) const {
        throw error(error_code::unsupported,
                    fmt::format("the {0} class {1} is not one of HBase's own, and Troupe loads no "
                                "Java classes; use stock {0}s, or do its work in the client",
                                kind, quote(class_name_)));
    }

private:
    std::string_view class_name_;
    std::string_view serialized_;
};

comparator read_comparator(const instance& sent) {
    using enum comparator_kind;
    constexpr std::array<std::pair<std::string_view, comparator_kind>, 4> plain{{
        {"BinaryComparator", binary},
        {"BinaryPrefixComparator", binary_prefix},
        {"LongComparator", long_integer},
        {"BigDecimalComparator", big_decimal},
    }};
    for (const auto& [name, kind] : plain) {
        if (sent.is(name)) {
            return {kind, sent.as<wire::Comparable>().comparable().value()};
        }
    }
    if (sent.is("BitComparator")) {
        const auto message = sent.as<wire::Comparable>();
        sent.require(message.bitwise_op() >= 1 && message.bitwise_op() <= 3);
        return {std::array{bit_and, bit_or, bit_xor}[message.bitwise_op() - 1],
                message.comparable().value()};
    }
    if (sent.is("BinaryComponentComparator")) {
        const auto message = sent.as<wire::BinaryComponent>();
        return {binary_component, message.value(), message.offset()};
    }
    if (sent.is("RegexStringComparator")) {
        const auto message = sent.as<wire::Regex>();
        return {.kind = regex,
                .operand = message.pattern(),
                .regex_flags = static_cast<std::uint32_t>(message.pattern_flags()),
                .charset = message.charset().empty() ? "UTF-8" : message.charset()};
    }
    if (sent.is("SubstringComparator")) {
        return {substring, sent.bytes()};
    }
    if (sent.is("NullComparator")) {
        return {null};
    }
    sent.refuse("comparator");
}

/// HBase numbers its operators in the order of `compare_operator`.
template <class Message>
comparison read_comparison(const instance& sent, const Message& message) {
    sent.require(message.compare_op() >= 0 && message.compare_op() <= raw(compare_operator::no_op));
    const auto op = static_cast<compare_operator>(message.compare_op());
    if (!message.has_comparator()) {
        sent.require(op == compare_operator::no_op);
        return {op};
    }
    return {op, read_comparator(instance(message.comparator()))};
}

template <class Rule>
rule with_test(const instance& sent) {
    return Rule{read_comparison(sent, sent.as<wire::DependentColumn>().comparison())};
}

template <class Rule>
rule with_bytes(const instance& sent) {
    return Rule{sent.bytes()};
}

template <class Rule>
rule with_list(const instance& sent) {
    return Rule{sent.list()};
}

template <class Rule>
rule with_count(const instance& sent) {
    return Rule{sent.count()};
}

template <class Rule>
rule with_nothing(const instance& /*sent*/) {
    return Rule{};
}

rule read_key_only(const instance& sent) {
    return key_only{sent.count() != 0};
}

rule read_dependent_column(const instance& sent) {
    const auto message = sent.as<wire::DependentColumn>();
    dependent_column made{message.family(), message.qualifier(), message.drop_dependent_column()};
    if (message.comparison().has_comparator()) {
        made.test = read_comparison(sent, message.comparison());
    }
    return made;
}

template <bool ExcludeColumn>
rule read_single_column_value(const instance& sent) {
    const auto message =
        ExcludeColumn
            ? instance("SingleColumnValueExcludeFilter", sent.bytes()).as<wire::SingleColumnValue>()
            : sent.as<wire::SingleColumnValue>();
    return single_column_value{.family = message.family(),
                               .qualifier = message.qualifier(),
                               .test = read_comparison(sent, message),
                               .reject_if_missing = message.filter_if_missing(),
                               .latest_version_only = message.latest_version_only(),
                               .exclude_column = ExcludeColumn};
}

rule read_column_value(const instance& sent) {
    const auto message = sent.as<wire::SingleColumnValue>();
    return column_value{message.family(), message.qualifier(), read_comparison(sent, message)};
}

std::optional<std::string> if_present(bool present, const std::string& bytes) {
    return present ? std::optional(bytes) : std::nullopt;
}

rule read_column_range(const instance& sent) {
    const auto message = sent.as<wire::Range>();
    return column_range{if_present(message.has_start(), message.start()), message.start_inclusive(),
                        if_present(message.has_stop(), message.stop()), message.stop_inclusive()};
}

rule read_column_pagination(const instance& sent) {
    const auto message = sent.as<wire::ColumnPagination>();
    const bool by_qualifier = message.has_column_offset();
    return column_pagination{sent.count(message.limit()),
                             by_qualifier ? 0 : sent.count(message.offset()),
                             if_present(by_qualifier, message.column_offset())};
}

rule read_timestamps(const instance& sent) {
    const auto message = sent.as<wire::Timestamps>();
    timestamps made{.can_hint = message.can_hint()};
    for (const std::int64_t wanted : message.timestamps()) {
        made.stamps.push_back(static_cast<stamp>(sent.count(wanted)));
    }
    return made;
}

rule read_random_row(const instance& sent) {
    return random_row{sent.as<wire::RandomRow>().chance()};
}

/// Java's client sends 0xFF for a fixed byte, and 0 or (in version 2) 2 for a free one. Others send
/// the mask as its user wrote it: 0 for fixed and 1 for free.
rule read_fuzzy_row(const instance& sent) {
    const auto message = sent.as<wire::FuzzyRow>();
    const char free = message.is_mask_v2() ? 2 : 0;
    fuzzy_row made;
    for (const wire::FuzzyRow::Key& key : message.keys()) {
        std::string mask = key.mask();
        const bool from_java =
            std::ranges::all_of(mask, [&](char byte) { return byte == '\xff' || byte == free; });
        for (char& byte : mask) {
            byte = byte == '\xff' || (byte == 0 && !from_java) ? 0 : 1;
        }
        made.keys.push_back({key.key(), std::move(mask)});
    }
    return made;
}

rule read_multi_row_range(const instance& sent) {
    const auto message = sent.as<wire::MultiRowRange>();
    multi_row_range made;
    for (const wire::Range& range : message.ranges()) {
        made.ranges.push_back(
            {range.start(), range.start_inclusive(), range.stop(), range.stop_inclusive()});
    }
    return made;
}

constexpr std::array<std::pair<std::string_view, rule (*)(const instance&)>, 24> simple_filters{{
    {"SingleColumnValueFilter", read_single_column_value<false>},
    {"SingleColumnValueExcludeFilter", read_single_column_value<true>},
    {"ColumnValueFilter", read_column_value},
    {"DependentColumnFilter", read_dependent_column},
    {"RowFilter", with_test<row>},
    {"FamilyFilter", with_test<family>},
    {"QualifierFilter", with_test<qualifier>},
    {"ValueFilter", with_test<value>},
    {"PrefixFilter", with_bytes<prefix>},
    {"ColumnPrefixFilter", with_bytes<column_prefix>},
    {"InclusiveStopFilter", with_bytes<inclusive_stop>},
    {"MultipleColumnPrefixFilter", with_list<multiple_column_prefix>},
    {"FirstKeyValueMatchingQualifiersFilter", with_list<first_key_matching_qualifiers>},
    {"PageFilter", with_count<page>},
    {"ColumnCountGetFilter", with_count<column_count>},
    {"FirstKeyOnlyFilter", with_nothing<first_key_only>},
    {"FilterAllFilter", with_nothing<reject_all>},
    {"KeyOnlyFilter", read_key_only},
    {"ColumnRangeFilter", read_column_range},
    {"ColumnPaginationFilter", read_column_pagination},
    {"TimestampsFilter", read_timestamps},
    {"RandomRowFilter", read_random_row},
    {"FuzzyRowFilter", read_fuzzy_row},
    {"MultiRowRangeFilter", read_multi_row_range},
}};

class tree_reader {
public:
    rule read(const instance& sent, int depth) {
        check_filter_parts(++parts_);
        if (total_size_ += sent.size(); total_size_ > max_total_size) {
            throw error(error_code::too_large,
                        fmt::format("the filter takes more than {} MiB, counting each level of its "
                                    "nesting; divide it among several reads",
                                    max_total_size >> 20));
        }
        for (const auto& [name, read_simple] : simple_filters) {
            if (sent.is(name)) {
                return read_simple(sent);
            }
        }
        if (sent.is("FilterList")) {
            return read_list(sent, depth + 1);
        }
        if (sent.is("SkipFilter")) {
            return skip{make_filter(read_inner(sent, depth + 1))};
        }
        if (sent.is("WhileMatchFilter")) {
            return while_match{make_filter(read_inner(sent, depth + 1))};
        }
        if (sent.is("FilterWrapper")) {
            return read_inner(sent, depth + 1);
        }
        sent.refuse("filter");
    }

private:
    rule read_inner(const instance& sent, int depth) {
        check_filter_nesting(depth);
        return read(instance(sent.as<wire::Wrapper>().filter()), depth);
    }

    rule read_list(const instance& sent, int depth) {
        constexpr int must_pass_all = 1;
        constexpr int must_pass_one = 2;
        check_filter_nesting(depth);
        const auto message = sent.as<wire::List>();
        std::vector<filter> members;
        for (const wire::Instance& member : message.filters()) {
            members.push_back({read(instance(member), depth)});
        }
        if (message.operator_() == must_pass_all) {
            return all_of{std::move(members)};
        }
        sent.require(message.operator_() == must_pass_one);
        return any_of{std::move(members)};
    }

    std::size_t parts_ = 0;
    std::size_t total_size_ = 0;
};

} // namespace

std::shared_ptr<const filter> decode_hbase_filter(std::string_view class_name,
                                                  std::string_view serialized) {
    if (class_name == spark_filter_class) {
        return make_filter(decode_spark_filter(serialized));
    }
    return make_filter(tree_reader().read({class_name, serialized}, 0));
}

comparator decode_hbase_comparator(std::string_view class_name, std::string_view serialized) {
    return read_comparator({class_name, serialized});
}

} // namespace troupe::hbase
