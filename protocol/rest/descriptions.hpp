// The replies that describe the cluster and its tables, in JSON, XML, protobuf or text.
#pragma once

#include <string>
#include <vector>

#include "protocol/hbase/directory.hpp"
#include "protocol/model/admin.hpp"
#include "protocol/rest/media.hpp"

namespace troupe::rest {

std::string describe_version(const std::string& operating_system, format form);

/// It has no protobuf form.
std::string describe_cluster_version(format form);

std::string describe_status(const hbase::directory& names, const admin::read_status::reply& status,
                            format form);

std::string describe_tables(const std::vector<std::string>& tables, format form);
std::string describe_namespaces(const std::vector<std::string>& namespaces, format form);
std::string describe_namespace(const std::string& name, const attribute_map& properties,
                               format form);

std::string describe_schema(const table_schema& schema, format form);
std::string describe_regions(const hbase::directory& names, const hbase::named_table& table,
                             format form);

/// With those that HBase adds to every table.
attribute_map described_attributes(const table_schema& schema);

} // namespace troupe::rest
