// The version that HBase's clients are told, on every wire.
#pragma once

#include <string_view>

namespace troupe::hbase {

/// That of the HBase whose protocol this is. Tools choose their calls by it.
inline constexpr std::string_view reported_version = "2.6.1-troupe";

} // namespace troupe::hbase
