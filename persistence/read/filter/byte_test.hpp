// A comparison at work: an operator and any of HBase's comparators.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "persistence/read/filter/regex.hpp"
#include "protocol/model/filter.hpp"

namespace troupe::filtering {

/// The sign of "left minus right".
template <class Value>
int order_of(const Value& left, const Value& right) {
    const auto order = left <=> right;
    return (order > 0) - (order < 0);
}

/// Whether "left OPERATOR right" is true, given the sign of "left minus right".
bool satisfies(compare_operator op, int order);

class byte_test {
public:
    /// Throws `error` if the comparator's operand is not of its kind.
    explicit byte_test(const filters::comparison& test);

    /// Whether "stored OPERATOR operand" is true. Throws `error` if the comparator is for numbers
    /// and `stored` is not one.
    bool passes(std::string_view stored);

    /// The sign of "operand minus stored". One that only matches gives 0 if it does, or else 1.
    int compare(std::string_view stored);

private:
    compare_operator op_;
    comparator_kind kind_;
    std::string operand_;
    std::uint32_t offset_;
    std::unique_ptr<regex> regex_;
};

} // namespace troupe::filtering
