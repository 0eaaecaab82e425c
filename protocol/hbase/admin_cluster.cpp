// The calls on the cluster as a whole: switches, chores and procedures.
#include <array>

#include "protocol/hbase/admin_methods.hpp"

namespace troupe::hbase {
namespace {

template <std::uint64_t Value>
admin_plan always(const admin_call& /*call*/) {
    return answered(encode_number(Value));
}

/// For lists of what a node does not have.
admin_plan nothing(const admin_call& /*call*/) {
    return answered("");
}

bool is_on(const admin_call& call, cluster_switch which) {
    return call.names->catalog().switches.at(which);
}

/// The response lists the states before.
admin_plan set_switches(const std::vector<cluster_switch>& switches, bool on) {
    admin_plan plan;
    for (const cluster_switch which : switches) {
        plan.requests.emplace_back(admin::set_switch{which, on});
    }
    plan.respond = [](const admin_outcome& outcome) {
        pb::Numbers before;
        for (const admin_reply& reply : outcome.replies) {
            before.add_value(std::get<bool>(reply) ? 1 : 0);
        }
        return before.SerializeAsString();
    };
    return plan;
}

template <cluster_switch Which>
admin_plan set_switch(const admin_call& call) {
    return set_switches({Which}, number_in(call) != 0);
}

template <cluster_switch Which>
admin_plan read_switch(const admin_call& call) {
    return answered(encode_number(is_on(call, Which) ? 1 : 0));
}

admin_plan switch_compactions(const admin_call& call) {
    if (call.names->catalog().nodes.empty()) {
        return set_switch<cluster_switch::compaction>(call);
    }
    call.caller.require(call.method, rights::admin);
    return answered(encode_number(call.switch_compactions(number_in(call) != 0) ? 1 : 0));
}

cluster_switch split_or_merge(std::uint64_t number) {
    return number == 0 ? cluster_switch::split : cluster_switch::merge;
}

admin_plan set_split_or_merge(const admin_call& call) {
    const auto request = parse_message<pb::SetSplitOrMerge>(call.message);
    if (request.switches_size() > 2) {
        throw error(error_code::invalid_argument, "there are only two switches, split and merge");
    }
    std::vector<cluster_switch> switches;
    for (const std::uint32_t number : request.switches()) {
        switches.push_back(split_or_merge(number));
    }
    return set_switches(switches, request.on());
}

admin_plan read_split_or_merge(const admin_call& call) {
    return answered(encode_number(is_on(call, split_or_merge(number_in(call))) ? 1 : 0));
}

/// The moves are made in the background, so none is counted.
admin_plan balance(const admin_call& call) {
    if (parse_message<pb::Balance>(call.message).dry_run()) {
        return answered(encode_number(1));
    }
    admin_plan plan = awaited(admin::balance{});
    plan.respond = [](const admin_outcome& outcome) {
        return encode_number(std::get<bool>(outcome.replies.front()) ? 1 : 0);
    };
    return plan;
}

admin_plan procedure_result(const admin_call& call) {
    pb::ProcedureResult result;
    const auto found = call.procedures.find(number_in(call));
    if (!found) {
        result.set_state(pb::ProcedureResult::NOT_FOUND);
        return answered(result.SerializeAsString());
    }
    if (found->owner != call.user) {
        call.caller.require(call.method, rights::admin);
    }
    result.set_state(found->finished ? pb::ProcedureResult::FINISHED
                                     : pb::ProcedureResult::RUNNING);
    if (found->failure) {
        const java_exception failure(*found->failure);
        result.mutable_failure()->mutable_exception()->set_name(failure.class_name());
        result.mutable_failure()->mutable_exception()->set_value(failure.what());
    }
    return answered(result.SerializeAsString());
}

admin_plan list_procedures(const admin_call& call) {
    constexpr std::uint32_t runnable = 2;
    pb::Items response;
    for (const procedure& running : call.procedures.running()) {
        pb::Procedure listed;
        listed.set_name(running.method);
        listed.set_id(running.id);
        listed.set_state(runnable);
        listed.set_submitted(raw(running.submitted));
        listed.set_updated(raw(running.submitted));
        response.add_item(listed.SerializeAsString());
    }
    return answered(response.SerializeAsString());
}

using enum cluster_switch;

constexpr auto methods = std::to_array<admin_method>({
    {master_service, "IsMasterRunning", always<1>},
    {master_service, "IsMasterInMaintenanceMode", always<0>},
    {master_service, "getProcedureResult", procedure_result},
    {master_service, "GetProcedures", list_procedures},
    {master_service, "ListProcedures", list_procedures},
    {master_service, "AbortProcedure", always<0>},
    {master_service, "GetLocks", nothing},

    {master_service, "Balance", balance},
    {master_service, "SetBalancerRunning", set_switch<balancer>},
    {master_service, "IsBalancerEnabled", read_switch<balancer>},
    {master_service, "SetNormalizerRunning", set_switch<normalizer>},
    {master_service, "IsNormalizerEnabled", read_switch<normalizer>},
    {master_service, "EnableCatalogJanitor", set_switch<catalog_janitor>},
    {master_service, "IsCatalogJanitorEnabled", read_switch<catalog_janitor>},
    {master_service, "SetCleanerChoreRunning", set_switch<cleaner>},
    {master_service, "IsCleanerChoreEnabled", read_switch<cleaner>},
    {master_service, "SwitchSnapshotCleanup", set_switch<snapshot_cleanup>},
    {master_service, "IsSnapshotCleanupEnabled", read_switch<snapshot_cleanup>},
    {master_service, "SetSplitOrMergeEnabled", set_split_or_merge},
    {master_service, "IsSplitOrMergeEnabled", read_split_or_merge},
    {region_server_service, "CompactionSwitch", switch_compactions},

    // A change to the catalog is durable and tidy once answered, which leaves these no work.
    {master_service, "RunCatalogScan", always<0>},
    {master_service, "RunCleanerChore", always<1>},
    {master_service, "FlushMasterStore", nothing},
    {master_service, "Normalize", always<0>}, // "It did not run."

    {master_service, "IsRpcThrottleEnabled", always<0>},
});

} // namespace

std::span<const admin_method> cluster_methods() {
    return methods;
}

} // namespace troupe::hbase
