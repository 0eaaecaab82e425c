#include "protocol/hbase/table_lists.hpp"

#include <algorithm>

#include "protocol/model/error.hpp"

namespace troupe::hbase {
namespace {

std::string full_name(const named_table* table) {
    const table_name& name = table->entry->schema->name;
    return name.name_space + ":" + name.qualifier;
}

const attribute_map& existing_namespace(const directory& names, std::string_view name) {
    const auto found = names.catalog().namespaces.find(name);
    if (found == names.catalog().namespaces.end()) {
        throw error(error_code::namespace_not_found,
                    "namespace " + quote(name) + " does not exist");
    }
    return found->second;
}

} // namespace

const attribute_map& namespace_properties(const directory& names, const viewer& caller,
                                          const std::string& name) {
    const attribute_map& properties = existing_namespace(names, name);
    caller.require_properties(name);
    return properties;
}

std::map<std::string, attribute_map, std::less<>> described_namespaces(const directory& names,
                                                                       const viewer& caller) {
    auto namespaces = names.catalog().namespaces;
    std::erase_if(namespaces,
                  [&](const auto& each) { return !caller.sees_properties(each.first); });
    return namespaces;
}

const named_table& described_table(const directory& names, const viewer& caller,
                                   const table_name& name) {
    const named_table& table = names.table(name);
    caller.require_sight(name);
    return table;
}

table_list tables_in(const directory& names, const viewer& caller, std::string_view name_space,
                     bool include_system) {
    if (!name_space.empty()) {
        existing_namespace(names, name_space);
    }
    table_list tables;
    for (const auto& [text, table] : names.tables()) {
        const std::string& own = table->entry->schema->name.name_space;
        if ((name_space.empty() || own == name_space) && (include_system || own != "hbase") &&
            caller.sees(table->entry->schema->name)) {
            tables.push_back(table.get());
        }
    }
    std::ranges::sort(tables, {}, full_name);
    return tables;
}

void keep_matching(const std::function<bool(std::string_view)>& matches, table_list& tables) {
    std::erase_if(tables, [&matches](const named_table* table) {
        return !matches(table->name) && !matches(full_name(table));
    });
}

} // namespace troupe::hbase
