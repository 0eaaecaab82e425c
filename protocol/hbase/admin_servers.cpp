// The calls on servers: the registries, which tell clients where to go, and decommissioning.
#include <array>

#include "protocol/hbase/admin_methods.hpp"

namespace troupe::hbase {
namespace {

admin_plan cluster_id(const admin_call& call) {
    return answered(encode_cluster_id(*call.names));
}

std::string encode_server(const admin_call& call) {
    return encode_item(to_message(call.names->server()).SerializeAsString());
}

admin_plan this_server(const admin_call& call) {
    return answered(encode_server(call));
}

admin_plan server_info(const admin_call& call) {
    return answered(encode_item(encode_server(call)));
}

admin_plan masters(const admin_call& call) {
    pb::Items response;
    for (const server_name* server : call.names->members()) {
        pb::MasterEntry entry;
        *entry.mutable_server() = to_message(*server);
        entry.set_active(server == &call.names->server());
        response.add_item(entry.SerializeAsString());
    }
    return answered(response.SerializeAsString());
}

admin_plan bootstrap_nodes(const admin_call& call) {
    pb::ServerList response;
    for (const server_name* server : call.names->members()) {
        *response.add_servers() = to_message(*server);
    }
    return answered(response.SerializeAsString());
}

admin_plan meta_locations(const admin_call& call) {
    const named_region& meta = call.names->table({"hbase", "meta"}).regions.front();
    pb::RegionLocation location;
    *location.mutable_region() = to_message(meta);
    *location.mutable_server() = to_message(call.names->server());
    location.set_open_sequence(meta.open_sequence());
    return answered(encode_item(location.SerializeAsString()));
}

/// The response lists the servers that were not cleared. A dead node stays listed until it returns
/// or an operator removes it, which is too final for what HBase treats as tidying a list.
admin_plan clear_dead_servers(const admin_call& call) {
    return answered(parse_message<pb::Items>(call.message).SerializeAsString());
}

node_id node_named(const admin_call& call, const pb::ServerName& server) {
    return call.names->server_at(server.host(), server.port()).node;
}

admin_plan decommission(const admin_call& call) {
    admin_plan plan = answered("");
    const auto request = parse_message<pb::ServerList>(call.message);
    for (const pb::ServerName& server : request.servers()) {
        plan.requests.emplace_back(admin::drain_node{node_named(call, server), true});
    }
    return plan;
}

admin_plan recommission(const admin_call& call) {
    const auto request = parse_message<pb::Recommission>(call.message);
    const node_id node = node_named(call, request.server());
    admin_plan plan = awaited(admin::drain_node{node, false});
    for (const pb::RegionSpecifier& named : request.regions()) {
        plan.requests.emplace_back(
            admin::move_region{changeable(call.names->region(named.name())), node});
    }
    return plan;
}

admin_plan decommissioned(const admin_call& call) {
    pb::ServerList response;
    for (const auto& [node, entry] : call.names->catalog().nodes) {
        if (entry.state == node_state::draining) {
            *response.add_servers() = to_message(call.names->server(node));
        }
    }
    admin_plan plan = answered(response.SerializeAsString());
    plan.needs.rights = rights::read | rights::admin;
    return plan;
}

constexpr auto methods = std::to_array<admin_method>({
    {master_service, "DecommissionRegionServers", decommission},
    {master_service, "RecommissionRegionServer", recommission},
    {master_service, "ListDecommissionedRegionServers", decommissioned},
    {master_service, "ClearDeadServers", clear_dead_servers},
    {region_server_service, "GetServerInfo", server_info},

    {registry_service, "GetClusterId", cluster_id},
    {registry_service, "GetActiveMaster", this_server},
    {registry_service, "GetMasters", masters},
    {registry_service, "GetMetaRegionLocations", meta_locations},
    {registry_service, "GetBootstrapNodes", bootstrap_nodes},
    {"ConnectionRegistryService", "GetConnectionRegistry", cluster_id},
});

} // namespace

std::span<const admin_method> server_methods() {
    return methods;
}

} // namespace troupe::hbase
