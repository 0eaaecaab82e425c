// Names, schemas, regions and servers, to and from their protobuf messages.
#pragma once

#include <string>
#include <string_view>

#include "protocol/hbase/common.pb.h"
#include "protocol/hbase/directory.hpp"

namespace troupe::hbase {

inline constexpr const char* file_tracker_attribute = "hbase.store.file-tracker.impl";

using pair_list = google::protobuf::RepeatedPtrField<pb::Pair>;

attribute_map from_message(const pair_list& pairs);
table_name from_message(const pb::TableName& name);
family_schema from_message(const pb::FamilySchema& family);
table_schema from_message(const pb::TableSchema& schema);

pb::TableName to_message(const table_name& name);
pb::TableSchema to_message(const table_schema& schema);
pb::RegionInfo to_message(const named_region& region);
pb::ServerName to_message(const server_name& server);

std::string encode_namespace(const std::string& name, const attribute_map& properties);

/// HBase's `TableState`.
std::string encode_table_state(const table_entry& table);

/// A message that holds only this, in field 1.
std::string encode_number(std::uint64_t value);
std::string encode_item(const std::string& bytes);

} // namespace troupe::hbase
