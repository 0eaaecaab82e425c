// A Java pattern that must match the whole of a table's or a snapshot's name.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace troupe::hbase {

/// Throws `error` for a malformed pattern.
std::function<bool(std::string_view)> compile_pattern(const std::string& pattern);

} // namespace troupe::hbase
