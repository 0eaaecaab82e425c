// The filter in which HBase's Spark connector sends a WHERE clause.
#pragma once

#include <cstddef>
#include <string_view>

#include "protocol/model/query.hpp"
#include "protocol/model/sql_predicate.hpp"

namespace troupe::hbase {

inline constexpr std::string_view spark_filter_class =
    "org.apache.hadoop.hbase.spark.SparkSQLPushDownFilter";

/// The connector opens a parenthesis for each AND and OR, so a long list nests as deep as it is
/// long. Nothing here recurses.
inline constexpr std::size_t max_spark_nesting = 10'000;

/// Throws `error`: `invalid_argument` for a malformed message, `too_large` past a limit.
filters::sql_predicate decode_spark_filter(std::string_view serialized);

/// The connector reads only the columns that a query uses, which would hide the very rows that
/// IS NULL looks for. This widens such a read, and leaves any other as it is.
void fit_to_spark_filter(query& asked);

/// Also drops the batch, since the connector takes each piece of a row for a whole row.
void fit_to_spark_filter(scan& asked);

} // namespace troupe::hbase
