#include "protocol/hbase/admin_call.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "protocol/hbase/admin_methods.hpp"

namespace troupe::hbase {
namespace {

/// Parsed messages take many times their size. This holds the split keys of the largest table.
constexpr std::size_t max_admin_message_size = 16 << 20;

/// Every user may call these, as in HBase. Those that list or describe show only what it may see.
constexpr auto open_methods = std::to_array<std::string_view>({
    "IsMasterRunning",
    "IsMasterInMaintenanceMode",
    "getProcedureResult",
    "getSecurityCapabilities",
    "IsBalancerEnabled",
    "IsNormalizerEnabled",
    "IsCatalogJanitorEnabled",
    "IsCleanerChoreEnabled",
    "IsSnapshotCleanupEnabled",
    "IsSplitOrMergeEnabled",
    "GetTableState",
    "GetSchemaAlterStatus",
    "GetTableDescriptors",
    "ListTableDescriptorsByNamespace",
    "ListTableDescriptorsByState",
    "GetTableNames",
    "ListTableNamesByNamespace",
    "ListTableNamesByState",
    "GetNamespaceDescriptor",
    "ListNamespaceDescriptors",
    "ListNamespaces",
    "IsSnapshotDone",
    "IsRestoreSnapshotDone",
    "GetCompletedSnapshots",
    "IsProcedureDone",
    "GetOnlineRegion",
    "GetRegionLoad",
    "GetServerInfo",
    "GetClusterId",
    "GetActiveMaster",
    "GetMasters",
    "GetMetaRegionLocations",
    "GetBootstrapNodes",
    "GetConnectionRegistry",
});

admin_plan checked(admin_plan plan, const admin_call& call) {
    if (plan.requests.empty() && std::ranges::count(open_methods, call.method) == 0) {
        call.caller.require(call.method, plan.needs.rights, plan.needs.scope);
    }
    return plan;
}

} // namespace

admin_plan plan_admin_call(const admin_call& call) {
    for (const auto methods :
         {cluster_methods(), table_methods(), region_methods(), metric_methods(), server_methods(),
          snapshot_methods(), peer_methods(), access_methods()}) {
        for (const admin_method& method : methods) {
            if (method.name != call.method || method.service != call.service) {
                continue;
            }
            if (call.message.size() > max_admin_message_size) {
                throw error(error_code::too_large,
                            fmt::format("a {} call may have at most {} bytes", method.name,
                                        max_admin_message_size));
            }
            return checked(decoding([&] { return method.plan(call); }), call);
        }
    }
    throw error(error_code::unsupported,
                "Troupe does not serve the call " +
                    quote(fmt::format("{}.{}", call.service, call.method)));
}

std::string encode_cluster_id(const directory& names) {
    return encode_item(names.catalog().cluster_id);
}

admin_plan answered(std::string response) {
    return {.respond = [response = std::move(response)](const admin_outcome&) { return response; }};
}

admin_plan awaited(admin_request request) {
    admin_plan plan = answered("");
    plan.requests.push_back(std::move(request));
    return plan;
}

admin_plan as_procedure(const admin_call& call, std::uint32_t nonce_field, admin_request request) {
    admin_plan plan = awaited(std::move(request));
    plan.respond = [](const admin_outcome& outcome) { return encode_number(outcome.procedure); };
    plan.completion = completion::procedure;
    plan.nonce = {.group = find_number(call.message, nonce_field),
                  .value = find_number(call.message, nonce_field + 1)};
    return plan;
}

void skip_without_storage(admin_plan& plan, const named_region& region) {
    if (is_system_region(region.descriptor->id) || region.replica != 0) {
        plan.requests.clear();
        plan.needs = {scope::of(region.table->schema->name), rights::create | rights::admin};
    }
}

region_id changeable(const named_region& region) {
    if (is_system_region(region.descriptor->id)) {
        throw error(error_code::constraint_violated,
                    "region " + quote(region.name) +
                        " is a view of the catalog and cannot be changed");
    }
    if (region.replica != 0) {
        throw error(error_code::invalid_argument,
                    "region " + quote(region.name) +
                        " is a read replica, and follows its primary; name that instead");
    }
    return region.descriptor->id;
}

const family_schema& family_named(const table_entry& table, std::string_view family) {
    const family_schema* found = table.schema->find_family(family);
    if (found == nullptr) {
        throw error(error_code::family_not_found,
                    fmt::format("table {} has no family {}", quote(table.schema->name.text()),
                                quote(family)));
    }
    return *found;
}

} // namespace troupe::hbase
