// The Spark connector's WHERE clauses, with values compared as Spark SQL compares them.
#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "persistence/read/filter/byte_test.hpp"
#include "persistence/read/filter/filter_node.hpp"
#include "protocol/model/error.hpp"

namespace troupe::filtering {
namespace {

using filters::sql_term;
using filters::sql_test;

/// Of one to eight bytes.
std::int64_t integer_of(std::string_view bytes) {
    std::uint64_t bits = (bytes.front() & 0x80) != 0 ? ~std::uint64_t{0} : 0;
    for (const char byte : bytes) {
        bits = bits << 8 | static_cast<unsigned char>(byte);
    }
    return static_cast<std::int64_t>(bits);
}

bool is_real(std::string_view bytes) {
    return bytes.size() == sizeof(float) || bytes.size() == sizeof(double);
}

double real_of(std::string_view bytes) {
    const std::int64_t bits = integer_of(bytes);
    return bytes.size() == sizeof(float) ? std::bit_cast<float>(static_cast<std::int32_t>(bits))
                                         : std::bit_cast<double>(bits);
}

/// The two zeros are equal, and so are all NaNs, which come after every number.
int order_of_reals(std::string_view left_bytes, std::string_view right_bytes) {
    const double left = real_of(left_bytes);
    const double right = real_of(right_bytes);
    return std::isnan(left) || std::isnan(right) ? order_of(std::isnan(left), std::isnan(right))
                                                 : order_of(left, right);
}

/// Small negative integers have the bits of NaNs, but not of the one that Spark would seek.
bool may_be_sought_real(std::string_view operand) {
    if (!is_real(operand)) {
        return false;
    }
    const double size = std::fabs(real_of(operand));
    return !std::isnan(size) ||
           std::bit_cast<std::uint64_t>(size) ==
               std::bit_cast<std::uint64_t>(std::numeric_limits<double>::quiet_NaN());
}

/// A date is stored as any millisecond of its day, and sought as its midnight in some time zone.
bool may_be_on_day(std::int64_t stored, std::int64_t sought) {
    constexpr std::chrono::milliseconds zone_step = std::chrono::minutes(15);
    constexpr std::chrono::milliseconds longest_day = std::chrono::hours(25);
    return sought % zone_step.count() == 0 && stored >= sought &&
           static_cast<std::uint64_t>(stored) - static_cast<std::uint64_t>(sought) <
               static_cast<std::uint64_t>(longest_day.count());
}

bool may_equal(std::string_view value, std::string_view operand) {
    if (value.size() != operand.size()) {
        return false;
    }
    constexpr std::string_view sought_true = "\xff";
    return value == operand || (operand == sought_true && value.front() != 0) ||
           (may_be_sought_real(operand) && order_of_reals(value, operand) == 0) ||
           (value.size() == sizeof(std::int64_t) &&
            may_be_on_day(integer_of(value), integer_of(operand)));
}

bool may_be_part(std::string_view key, std::string_view operand) {
    if (operand.size() > sizeof(std::int64_t)) {
        return key.find(operand) != std::string_view::npos;
    }
    for (std::size_t start = 0; start + operand.size() <= key.size(); ++start) {
        if (may_equal(key.substr(start, operand.size()), operand)) {
            return true;
        }
    }
    return false;
}

bool value_passes(const sql_term& term, std::string_view value) {
    if (value.empty()) {
        return term.test == sql_test::is_null;
    }
    const std::string_view operand = term.operand;
    const bool other_width = value.size() != operand.size();
    switch (term.test) {
    case sql_test::starts_with:
        return value.starts_with(operand);
    case sql_test::equals:
        return may_equal(value, operand);
    case sql_test::as_bytes:
        return satisfies(term.op, order_of(value, operand));
    case sql_test::as_boolean:
        return other_width || satisfies(term.op, order_of(value[0] != 0, operand[0] != 0));
    case sql_test::as_integer:
        return other_width || satisfies(term.op, order_of(integer_of(value), integer_of(operand)));
    case sql_test::as_real:
        return other_width || satisfies(term.op, order_of_reals(value, operand));
    default:
        return term.test == sql_test::is_not_null;
    }
}

bool joins(const sql_term& term) {
    return term.test == sql_test::both || term.test == sql_test::either;
}

bool reads_column(const sql_term& term) {
    return term.test >= sql_test::is_null;
}

bool is_sound(const filters::sql_predicate& rule) {
    std::size_t results = 0;
    for (const sql_term& term : rule.terms) {
        if ((joins(term) && results < 2) ||
            (reads_column(term) && term.column >= rule.columns.size()) ||
            (term.test == sql_test::as_integer && term.operand.size() > sizeof(std::int64_t)) ||
            (term.test == sql_test::as_real && !is_real(term.operand))) {
            return false;
        }
        results = joins(term) ? results - 1 : results + 1;
    }
    return results == 1 &&
           std::ranges::adjacent_find(rule.columns, std::greater_equal()) == rule.columns.end();
}

class sql_filter final : public filter_node {
public:
    explicit sql_filter(const filters::sql_predicate& rule)
        : rule_(rule), values_(rule.columns.size()) {
        for (const sql_term& term : rule_.terms) {
            if (reads_column(term)) {
                values_[term.column].tested = true;
            }
        }
    }

    void start_row() override {
        key_.clear();
        for (newest_value& value : values_) {
            value.found = false;
            value.bytes.clear();
        }
    }

    verdict judge(std::string_view row, const cell& candidate) override {
        const bool first = key_.empty();
        if (first) {
            key_ = row;
        }
        newest_value* value = value_for(candidate);
        if (value == nullptr) {
            return first || !rule_.finds_bare_rows ? verdict::include : verdict::next_column;
        }
        if (value->tested && !std::exchange(value->found, true)) {
            value->bytes = candidate.value;
        }
        return verdict::include;
    }

    bool judges_rows() const override {
        return true;
    }

    bool rejects_row() override {
        results_.clear();
        for (const sql_term& term : rule_.terms) {
            results_.push_back(joins(term) ? join(term) : passes(term));
        }
        return !results_.back();
    }

private:
    struct newest_value {
        bool tested = false;
        bool found = false;
        std::string bytes;
    };

    newest_value* value_for(const cell& candidate) {
        using name = std::pair<std::string_view, std::string_view>;
        const auto name_of = [](const filters::sql_column& column) {
            return name(column.family, column.qualifier);
        };
        const name sought(candidate.family, candidate.qualifier);
        const auto found = std::ranges::lower_bound(rule_.columns, sought, {}, name_of);
        return found != rule_.columns.end() && name_of(*found) == sought
                   ? &values_[found - rule_.columns.begin()]
                   : nullptr;
    }

    bool passes(const sql_term& term) const {
        return reads_column(term)
                   ? value_passes(term, values_[term.column].bytes)
                   : term.test == sql_test::anything || may_be_part(key_, term.operand);
    }

    bool join(const sql_term& term) {
        const bool right = results_.back();
        results_.pop_back();
        const bool left = results_.back();
        results_.pop_back();
        return term.test == sql_test::both ? left && right : left || right;
    }

    filters::sql_predicate rule_;
    std::vector<newest_value> values_; ///< One for each of the rule's columns.
    std::string key_;
    std::vector<bool> results_;
};

} // namespace

node make_node(const filters::sql_predicate& rule, bool /*reversed*/) {
    if (!is_sound(rule)) {
        throw error(error_code::invalid_argument,
                    "the SQL predicate in the request is malformed; check its terms and columns");
    }
    return std::make_unique<sql_filter>(rule);
}

} // namespace troupe::filtering
