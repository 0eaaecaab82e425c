// The operands of <, <=, > and >= as the Spark connector's stock encoder writes them: a byte for
// the type, and then the value.
#pragma once

#include <string_view>

#include "protocol/model/sql_predicate.hpp"

namespace troupe::hbase {

inline constexpr std::string_view spark_stock_encoder =
    "org.apache.hadoop.hbase.spark.datasources.NaiveEncoder";

/// A term, without its column, that passes at least the values for which "value OPERATOR operand"
/// holds in Spark. It passes anything if the operand is of no type that is known here.
filters::sql_term spark_comparison(compare_operator op, std::string_view encoded);

} // namespace troupe::hbase
