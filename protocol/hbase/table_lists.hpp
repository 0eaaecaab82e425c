// Tables and namespaces as HBase's clients list them.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "protocol/hbase/directory.hpp"

namespace troupe::hbase {

using table_list = std::vector<const named_table*>;

/// Throws `error` (namespace_not_found).
const attribute_map& namespace_properties(const directory& names, std::string_view name);

/// Of one namespace, or of all if `name_space` is empty, in the order of their full names.
table_list tables_in(const directory& names, std::string_view name_space, bool include_system);

/// Keeps those whose name matches, with or without the namespace `default`.
void keep_matching(const std::function<bool(std::string_view)>& matches, table_list& tables);

} // namespace troupe::hbase
