// The methods of the two services, by name.
#pragma once

#include <string_view>
#include <unordered_map>

#include "actors/gateway/thrift/caller.hpp"

namespace troupe::thrift {

using method_map = std::unordered_map<std::string_view, method>;

struct method_table {
    std::string_view service;
    method_map by_name;
};

namespace one {

const method_table& methods();

method_map row_methods();
method_map scan_methods();
method_map admin_methods();

} // namespace one

namespace two {

const method_table& methods();

method_map data_methods();
method_map admin_methods();

} // namespace two

} // namespace troupe::thrift
