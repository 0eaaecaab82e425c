#include "actors/gateway/hbase/name_pattern.hpp"

#include <memory>

#include "persistence/read/filter/regex.hpp"

namespace troupe::hbase {

std::function<bool(std::string_view)> compile_pattern(const std::string& pattern) {
    auto whole = std::make_shared<filtering::regex>("\\A(?:" + pattern + ")\\z", 0, "UTF-8");
    return [whole](std::string_view name) { return whole->occurs_in(name); };
}

} // namespace troupe::hbase
