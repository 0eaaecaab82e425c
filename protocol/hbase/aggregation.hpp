// HBase's aggregation endpoint. Its results are those of Java's arithmetic under the client's
// "column interpreter": longs that wrap, doubles, or decimals rounded to two places.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "protocol/hbase/data_responses.hpp"
#include "protocol/model/query.hpp"
#include "protocol/model/row.hpp"

namespace troupe::hbase {

/// One region's share of one method.
class aggregation {
public:
    virtual ~aggregation() = default;

    /// Takes whole rows. Throws `error` if a decimal is malformed or out of range.
    virtual void add(const row_list& rows) = 0;

    virtual endpoint_answer answer() const = 0;
};

struct aggregation_call {
    troupe::scan scan;
    std::unique_ptr<hbase::aggregation> aggregation; ///< Null if only the rows are to be counted.
};

/// Throws `java_exception` for an unknown method, and `error` for an unknown interpreter.
aggregation_call decode_aggregation_call(std::string_view method, std::string_view request);

endpoint_answer encode_row_count(std::uint64_t rows);

} // namespace troupe::hbase
