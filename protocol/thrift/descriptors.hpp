// Schemas, names and regions, to and from the structures of both services. Those that read a
// structure throw `error` for a bad value.
#pragma once

#include "protocol/hbase/directory.hpp"
#include "protocol/thrift/one_types.h"
#include "protocol/thrift/two_types.h"

namespace troupe::thrift::one {

family_schema from_message(const family_message& family);

family_message to_message(const family_schema& family);
region_message to_message(const hbase::named_region& region, const hbase::directory& names);

} // namespace troupe::thrift::one

namespace troupe::thrift::two {

table_name from_message(const table_name_message& name);
family_schema from_message(const family_message& family);
table_schema from_message(const table_message& table);

table_name_message to_message(const table_name& name);
table_message to_message(const table_schema& schema);
location_message to_message(const hbase::named_region& region, const hbase::directory& names);
namespace_message to_message(const std::string& name, const attribute_map& properties);

} // namespace troupe::thrift::two
