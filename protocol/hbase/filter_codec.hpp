// Filters and comparators as HBase's clients send them: a Java class name and its message.
#pragma once

#include <memory>
#include <string_view>

#include "protocol/model/comparator.hpp"

namespace troupe {
struct filter;
}

namespace troupe::hbase {

/// Throws `error`: `unsupported` for a class that is not HBase's or its Spark connector's,
/// `invalid_argument` for a malformed message, `too_large` for one that is nested too deeply.
std::shared_ptr<const filter> decode_hbase_filter(std::string_view class_name,
                                                  std::string_view serialized);

/// Throws as `decode_hbase_filter` does.
comparator decode_hbase_comparator(std::string_view class_name, std::string_view serialized);

} // namespace troupe::hbase
