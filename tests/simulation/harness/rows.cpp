#include "tests/simulation/harness/rows.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "tests/simulation/harness/timeline.hpp"

namespace troupe::simulation {

namespace {

write change(mutation_kind kind, const std::string& row, std::int64_t number,
             stamp at = latest_stamp) {
    const std::string value = encode_counter(number);
    write asked{{{kind, row}}};
    asked.mutations.front()
        .cells.add({"f", "a", value, at})
        .add({"f", "b", value, at})
        .add({"g", "c", value, at});
    return asked;
}

} // namespace

write put_number(const std::string& row, std::int64_t number, stamp at) {
    return change(mutation_kind::put, row, number, at);
}

write swap_number(const std::string& row, std::int64_t expected, std::int64_t number, stamp at) {
    write asked = put_number(row, number, at);
    asked.conditions.push_back(
        {row, "f", "a", compare_operator::equal, {.operand = encode_counter(expected)}});
    return asked;
}

write increment_number(const std::string& row, nonce name) {
    write asked = change(mutation_kind::increment, row, 1);
    asked.nonce = name;
    return asked;
}

write delete_number(const std::string& row) {
    return {{{mutation_kind::remove, row}}};
}

std::int64_t number_in(const cell_list& cells) {
    std::vector<std::int64_t> numbers;
    for (const cell& each : cells) {
        numbers.push_back(decode_counter(each.value).value_or(-1));
    }
    if (numbers.empty()) {
        return 0;
    }
    if (numbers != std::vector<std::int64_t>(3, numbers.front())) {
        throw violation(fmt::format("a row is torn: it holds {}", fmt::join(numbers, ", ")));
    }
    return numbers.front();
}

} // namespace troupe::simulation
