#include "persistence/read/filter/byte_test.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "persistence/read/filter/big_decimal.hpp"
#include "persistence/read/filter/java_pattern.hpp"
#include "persistence/read/row_filter.hpp"
#include "protocol/model/error.hpp"

namespace troupe {
namespace filtering {

bool satisfies(compare_operator op, int order) {
    switch (op) {
    case compare_operator::less:
        return order < 0;
    case compare_operator::less_or_equal:
        return order <= 0;
    case compare_operator::equal:
        return order == 0;
    case compare_operator::not_equal:
        return order != 0;
    case compare_operator::greater_or_equal:
        return order >= 0;
    case compare_operator::greater:
        return order > 0;
    case compare_operator::no_op:
        break;
    }
    return false;
}

namespace {

std::int64_t long_of(std::string_view bytes) {
    if (const std::optional<std::int64_t> number = decode_counter(bytes)) {
        return *number;
    }
    throw error(error_code::invalid_argument,
                fmt::format("a LongComparator met {}, which is not 8 bytes long; use it only on "
                            "columns that hold longs",
                            quote(bytes)));
}

template <class Combine>
bool leaves_a_bit(std::string_view left, std::string_view right, Combine combine) {
    return left.size() == right.size() &&
           !std::ranges::equal(left, right,
                               [&](char one, char other) { return combine(one, other) == 0; });
}

} // namespace

byte_test::byte_test(const filters::comparison& test)
    : op_(test.op), kind_(test.comparator.kind), operand_(test.comparator.operand),
      offset_(test.comparator.offset) {
    if (kind_ == comparator_kind::regex) {
        regex_ =
            std::make_unique<regex>(operand_, test.comparator.regex_flags, test.comparator.charset);
    } else if (kind_ == comparator_kind::substring) {
        regex_ = std::make_unique<regex>(
            operand_, java_flag::literal | java_flag::case_insensitive | java_flag::unicode_case,
            "UTF-8");
    } else if (kind_ == comparator_kind::long_integer || kind_ == comparator_kind::big_decimal) {
        compare(operand_);
    }
}

bool byte_test::passes(std::string_view stored) {
    return op_ != compare_operator::no_op && satisfies(op_, -compare(stored));
}

int byte_test::compare(std::string_view stored) {
    const std::string_view operand = operand_;
    switch (kind_) {
    case comparator_kind::binary:
        return order_of(compare_bytes(operand, stored), 0);
    case comparator_kind::binary_prefix:
        return order_of(compare_bytes(operand, stored.substr(0, operand.size())), 0);
    case comparator_kind::binary_component:
        stored.remove_prefix(std::min<std::size_t>(offset_, stored.size()));
        return order_of(operand, stored.substr(0, operand.size()));
    case comparator_kind::long_integer:
        return order_of(long_of(operand), long_of(stored));
    case comparator_kind::big_decimal:
        return compare_big_decimals(operand, stored);
    case comparator_kind::bit_and:
        return leaves_a_bit(operand, stored, std::bit_and()) ? 0 : 1;
    case comparator_kind::bit_or:
        return leaves_a_bit(operand, stored, std::bit_or()) ? 0 : 1;
    case comparator_kind::bit_xor:
        return leaves_a_bit(operand, stored, std::bit_xor()) ? 0 : 1;
    case comparator_kind::regex:
    case comparator_kind::substring:
        return regex_->occurs_in(stored) ? 0 : 1;
    case comparator_kind::null:
        break;
    }
    return 1;
}

} // namespace filtering

bool holds(const condition& test, std::optional<std::string_view> stored) {
    if (test.comparator.operand.empty()) {
        return stored.value_or("").empty() == (test.op != compare_operator::not_equal);
    }
    if (test.op == compare_operator::no_op) {
        throw error(error_code::invalid_argument,
                    "a condition cannot use the operator NO_OP; choose one that compares");
    }
    return stored &&
           filtering::satisfies(test.op,
                                filtering::byte_test({test.op, test.comparator}).compare(*stored));
}

} // namespace troupe
