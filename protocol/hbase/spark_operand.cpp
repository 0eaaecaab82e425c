#include "protocol/hbase/spark_operand.hpp"

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "protocol/hbase/wire.hpp"
#include "protocol/model/digits.hpp"

namespace troupe::hbase {
namespace {

using filters::sql_term;
using filters::sql_test;

struct operand_type {
    sql_test test;
    std::size_t width; ///< Zero for any.
};

/// By the byte in front: boolean, short, int, long, float, double, string, binary and timestamp.
constexpr auto operand_types = std::to_array<operand_type>({
    {sql_test::as_boolean, 1},
    {sql_test::as_integer, 2},
    {sql_test::as_integer, 4},
    {sql_test::as_integer, 8},
    {sql_test::as_real, 4},
    {sql_test::as_real, 8},
    {sql_test::as_bytes, 0},
    {sql_test::as_bytes, 0},
    {sql_test::as_integer, 8},
});

/// Any other type is sent as its text, though a column holds it in binary.
constexpr std::size_t sent_as_text = operand_types.size();

/// Of `YYYY-MM-DD`, in the years for which Java's dates are Gregorian.
std::optional<std::chrono::sys_days> day_in(std::string_view text) {
    using namespace std::chrono;
    if (text.size() != 10 || text[4] != '-' || text[7] != '-') {
        return std::nullopt;
    }
    const year_month_day date(year(parse_number<int>(text.substr(0, 4)).value_or(0)),
                              month(parse_number<unsigned>(text.substr(5, 2)).value_or(0)),
                              day(parse_number<unsigned>(text.substr(8, 2)).value_or(0)));
    return date.ok() && date.year() > year(1582) ? std::optional(sys_days(date)) : std::nullopt;
}

/// A date is stored as milliseconds, and read in a time zone that the filter does not name. So the
/// bound lies a day beyond the day in UTC.
sql_term date_comparison(compare_operator op, std::chrono::sys_days day) {
    using namespace std::chrono;
    const bool before = op == compare_operator::less || op == compare_operator::less_or_equal;
    const milliseconds bound = (day + days(before ? 2 : -1)).time_since_epoch();
    sql_term made{.test = sql_test::as_integer, .op = op};
    append_big_endian<std::int64_t>(made.operand, bound.count());
    return made;
}

sql_term text_comparison(compare_operator op, std::string_view text) {
    if (const auto byte = parse_number<std::int8_t>(text)) {
        return {.test = sql_test::as_integer,
                .op = op,
                .operand = std::string(1, static_cast<char>(*byte))};
    }
    const auto day = day_in(text);
    return day ? date_comparison(op, *day) : sql_term{};
}

} // namespace

sql_term spark_comparison(compare_operator op, std::string_view encoded) {
    if (encoded.empty()) {
        return {};
    }
    const std::size_t code = static_cast<unsigned char>(encoded.front());
    const std::string_view value = encoded.substr(1);
    if (code >= operand_types.size()) {
        return code == sent_as_text ? text_comparison(op, value) : sql_term{};
    }
    const operand_type& type = operand_types[code];
    if (type.width != 0 && value.size() != type.width) {
        return {};
    }
    return {.test = type.test, .op = op, .operand = std::string(value)};
}

} // namespace troupe::hbase
