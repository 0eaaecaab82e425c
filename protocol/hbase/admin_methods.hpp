// What the files that translate admin calls share. Each has a table of its methods.
#pragma once

#include <span>

#include "protocol/hbase/admin.pb.h"
#include "protocol/hbase/admin_call.hpp"
#include "protocol/hbase/descriptors.hpp"
#include "protocol/hbase/read_requests.hpp"
#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {

inline constexpr std::string_view master_service = "MasterService";
inline constexpr std::string_view region_server_service = "AdminService";

struct admin_method {
    std::string_view service;
    std::string_view name;
    admin_plan (*plan)(const admin_call&);
};

std::span<const admin_method> table_methods();
std::span<const admin_method> region_methods();
std::span<const admin_method> metric_methods();
std::span<const admin_method> server_methods();
std::span<const admin_method> snapshot_methods();
std::span<const admin_method> cluster_methods();
std::span<const admin_method> access_methods();
std::span<const admin_method> peer_methods();

/// The response is known already.
admin_plan answered(std::string response);

/// The response is empty, and comes when the work is done.
admin_plan awaited(admin_request request);

/// The response is a procedure's id. The call has its nonce group in `nonce_field`, and its nonce
/// in the next.
admin_plan as_procedure(const admin_call& call, std::uint32_t nonce_field, admin_request request);

/// A system table has nothing to flush or compact, and a read replica follows its primary.
void skip_without_storage(admin_plan& plan, const named_region& region);

/// What the call holds in field 1.
template <class Message>
Message subject(const admin_call& call) {
    return parse_message<Message>(find_bytes(call.message, 1));
}

inline std::uint64_t number_in(const admin_call& call) {
    return parse_message<pb::Number>(call.message).value();
}

inline std::string_view region_name_in(const admin_call& call, std::uint32_t field = 1) {
    return decode_region(find_bytes(call.message, field));
}

/// Throws `error` for a system table's region, and for a read replica.
region_id changeable(const named_region& region);

/// Throws `error` (family_not_found).
const family_schema& family_named(const table_entry& table, std::string_view family);

admin_plan plan_table_flush(const named_table& table, std::span<const std::string> families);

} // namespace troupe::hbase
