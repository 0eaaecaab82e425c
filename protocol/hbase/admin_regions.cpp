// The calls on regions, of the master and of the region server. Any node takes them for any region.
#include <array>

#include "protocol/hbase/admin_methods.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe::hbase {
namespace {

admin::region_selection selection(const named_region& region) {
    return {region.table->schema->name, region.descriptor->id};
}

/// The master's newer calls describe a region in place of naming it.
const named_region& described_region(const admin_call& call, const pb::RegionInfo& info) {
    const auto replica = static_cast<std::uint32_t>(info.replica());
    for (const named_region& region : call.names->table(from_message(info.table())).regions) {
        if (region.descriptor->range.start == info.start_key() &&
            region.descriptor->created == static_cast<stamp>(info.created()) &&
            replica <= region.read_replicas.size()) {
            return replica == 0 ? region : region.read_replicas[replica - 1];
        }
    }
    throw error(error_code::region_not_found, "the region that starts at " +
                                                  quote(info.start_key()) +
                                                  " no longer exists; look it up again");
}

template <class Request>
admin_plan change_region(const admin_call& call) {
    const named_region& region = call.names->region(region_name_in(call));
    const Request request{changeable(region)};
    const bool assigned = region.descriptor->assigned;
    if (region.table->enabled && assigned == std::is_same_v<Request, admin::assign_region>) {
        call.caller.require(call.method, rights::admin, scope::of(region.table->schema->name));
        throw java_exception(exceptions::wrong_region_state,
                             "region " + quote(region.name) +
                                 (assigned ? " is already assigned" : " is unassigned; assign it"));
    }
    return awaited(request);
}

admin_plan move_region(const admin_call& call) {
    admin_plan plan = change_region<admin::move_region>(call);
    if (const std::string_view named = find_bytes(call.message, 2); !named.empty()) {
        const auto server = parse_message<pb::ServerName>(named);
        const node_id to = call.names->server_at(server.host(), server.port()).node;
        std::get<admin::move_region>(plan.requests.front()).to = to;
        if (const named_region& region = call.names->region(region_name_in(call));
            to == region.node()) {
            plan.requests.clear();
            plan.needs.scope = scope::of(region.table->schema->name);
        }
    }
    return plan;
}

admin::split split_of(const named_region& region, std::string_view key) {
    changeable(region);
    return {selection(region), key.empty() ? std::nullopt : std::optional<std::string>(key)};
}

admin_plan split_region(const admin_call& call) {
    const auto request = parse_message<pb::SplitRegion>(call.message);
    return as_procedure(call, 3, split_of(described_region(call, request.region()), request.key()));
}

/// As clients before 2.0 ask.
admin_plan split_on_server(const admin_call& call) {
    return awaited(
        split_of(call.names->open_region(region_name_in(call)), find_bytes(call.message, 2)));
}

region_id mergeable(const named_region& region) {
    if (region.replica != 0) {
        throw error(error_code::invalid_merge,
                    "region " + quote(region.name) + " is a read replica; merge the primaries");
    }
    return changeable(region);
}

admin_plan merge_regions(const admin_call& call) {
    admin::merge request;
    const auto specifiers = parse_message<pb::Items>(call.message);
    for (const std::string& specifier : specifiers.item()) {
        request.regions.push_back(mergeable(call.names->region(decode_region(specifier))));
    }
    return as_procedure(call, 4, std::move(request));
}

/// As clients before 2.0 ask.
admin_plan merge_pair(const admin_call& call) {
    return awaited(admin::merge{{mergeable(call.names->region(region_name_in(call, 1))),
                                 mergeable(call.names->region(region_name_in(call, 2)))}});
}

admin_plan truncate_region(const admin_call& call) {
    const named_region& region = described_region(call, subject<pb::RegionInfo>(call));
    if (is_system_region(region.descriptor->id)) {
        throw error(error_code::constraint_violated, "Can't truncate region in catalog tables");
    }
    return as_procedure(call, 2, admin::truncate_region{changeable(region)});
}

admin_plan flush_region(const admin_call& call) {
    const named_region& region = call.names->open_region(region_name_in(call));
    if (const auto request = parse_message<pb::FlushRegion>(call.message); request.has_family()) {
        family_named(*region.table, request.family());
    }
    admin_plan plan = awaited(admin::flush{selection(region)});
    plan.respond = [](const admin_outcome&) {
        pb::Flushed response;
        response.set_time(raw(wall_clock()));
        response.set_flushed(true);
        return response.SerializeAsString();
    };
    skip_without_storage(plan, region);
    return plan;
}

admin_plan compact_region(const admin_call& call) {
    const named_region& region = call.names->open_region(region_name_in(call));
    const auto request = parse_message<pb::CompactRegion>(call.message);
    admin_plan plan = awaited(
        admin::compact{selection(region), request.major(),
                       request.has_family() ? std::optional(request.family()) : std::nullopt});
    plan.completion = completion::background;
    skip_without_storage(plan, region);
    return plan;
}

constexpr auto methods = std::to_array<admin_method>({
    {master_service, "AssignRegion", change_region<admin::assign_region>},
    {master_service, "UnassignRegion", change_region<admin::unassign_region>},
    {master_service, "OfflineRegion", change_region<admin::unassign_region>},
    {master_service, "MoveRegion", move_region},
    {master_service, "SplitRegion", split_region},
    {master_service, "MergeTableRegions", merge_regions},
    {master_service, "DispatchMergingRegions", merge_pair},
    {master_service, "TruncateRegion", truncate_region},
    {region_server_service, "SplitRegion", split_on_server},
    {region_server_service, "FlushRegion", flush_region},
    {region_server_service, "CompactRegion", compact_region},
});

} // namespace

std::span<const admin_method> region_methods() {
    return methods;
}

} // namespace troupe::hbase
