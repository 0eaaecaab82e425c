// Tables and namespaces as HBase's clients list them.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/hbase/directory.hpp"
#include "protocol/model/viewer.hpp"

namespace troupe::hbase {

using table_list = std::vector<const named_table*>;

/// Throws `error` (namespace_not_found, access_denied).
const attribute_map& namespace_properties(const directory& names, const viewer& caller,
                                          const std::string& name);

/// Those whose properties the caller may see.
std::map<std::string, attribute_map, std::less<>> described_namespaces(const directory& names,
                                                                       const viewer& caller);

/// Throws `error` (table_not_found, access_denied).
const named_table& described_table(const directory& names, const viewer& caller,
                                   const table_name& name);

/// Those that the caller may see, of one namespace or, if that is empty, of all, by their full
/// names.
table_list tables_in(const directory& names, const viewer& caller, std::string_view name_space,
                     bool include_system);

/// Keeps those whose name matches, with or without the namespace `default`.
void keep_matching(const std::function<bool(std::string_view)>& matches, table_list& tables);

} // namespace troupe::hbase
