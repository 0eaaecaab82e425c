// The master's calls on replication peers.
#include <array>

#include <fmt/core.h>

#include "protocol/hbase/admin_methods.hpp"
#include "protocol/hbase/peers.pb.h"
#include "protocol/model/feed_peer.hpp"

namespace troupe::hbase {
namespace {

using admin::peer_action;

/// None of these calls has a nonce, or a field of this number.
constexpr std::uint32_t no_nonce = 100;

void check_served(const pb::Peer& given) {
    const auto refuse_if = [](bool is_set, std::string_view what, std::string_view advice) {
        if (is_set) {
            throw error(error_code::unsupported,
                        fmt::format("a peer's {} is not supported: {}", what, advice));
        }
    };
    refuse_if(!given.endpoint_class().empty() &&
                  !given.endpoint_class().ends_with(".HBaseInterClusterReplicationEndpoint"),
              "ENDPOINT_CLASSNAME", "Troupe cannot load Java classes");
    refuse_if(given.configuration_size() + given.data_size() > 0, "CONFIG or DATA",
              "its settings go in a file on each node");
    refuse_if(given.bandwidth() != 0, "BANDWIDTH", "leave it at 0");
    const int included = given.tables_size() + given.namespaces_size();
    const int excluded = given.excluded_tables_size() + given.excluded_namespaces_size();
    if ((given.all_tables() ? included : excluded) > 0) {
        throw error(error_code::invalid_argument,
                    "a peer that replicates all tables may only exclude some, and any other may "
                    "only include some");
    }
}

feed_peer_ptr peer_from(const pb::NamedPeer& request) {
    const pb::Peer& given = request.peer();
    check_served(given);
    feed_peer peer{.address = given.cluster_key(),
                   .enabled = request.disabled().value() == 0,
                   .all_tables = given.all_tables()};
    const auto& namespaces = peer.all_tables ? given.excluded_namespaces() : given.namespaces();
    peer.namespaces.insert(namespaces.begin(), namespaces.end());
    for (const pb::PeerTable& table : peer.all_tables ? given.excluded_tables() : given.tables()) {
        peer.tables[from_message(table.name())].insert(table.families().begin(),
                                                       table.families().end());
    }
    return std::make_shared<feed_peer>(std::move(peer));
}

void fill(pb::Peer& to, const feed_peer& peer) {
    to.set_cluster_key(peer.address);
    to.set_all_tables(peer.all_tables);
    to.set_serial(true);
    for (const std::string& name : peer.namespaces) {
        peer.all_tables ? to.add_excluded_namespaces(name) : to.add_namespaces(name);
    }
    for (const auto& [name, families] : peer.tables) {
        pb::PeerTable& table = peer.all_tables ? *to.add_excluded_tables() : *to.add_tables();
        *table.mutable_name() = to_message(name);
        for (const std::string& family : families) {
            table.add_families(family);
        }
    }
}

template <peer_action Action>
admin_plan change_peer(const admin_call& call) {
    const auto request = parse_message<pb::NamedPeer>(call.message);
    return as_procedure(call, no_nonce,
                        admin::change_peer{request.name(), Action,
                                           request.has_peer() ? peer_from(request) : nullptr});
}

const feed_peer& peer_named(const admin_call& call) {
    return find_peer(call.names->catalog(), find_bytes(call.message, 1));
}

admin_plan read_peer(const admin_call& call) {
    pb::NamedPeer response;
    response.set_name(std::string(find_bytes(call.message, 1)));
    fill(*response.mutable_peer(), peer_named(call));
    return answered(response.SerializeAsString());
}

admin_plan is_enabled(const admin_call& call) {
    return answered(encode_number(peer_named(call).enabled ? 1 : 0));
}

admin_plan list_peers(const admin_call& call) {
    const std::string pattern(find_bytes(call.message, 1));
    const auto matches = call.compile_pattern(pattern.empty() ? ".*" : pattern);
    pb::Items response;
    for (const auto& [name, peer] : call.names->catalog().peers) {
        if (matches(name)) {
            pb::ListedPeer listed;
            listed.set_name(name);
            listed.mutable_disabled()->set_value(peer->enabled ? 0 : 1);
            fill(*listed.mutable_peer(), *peer);
            response.add_item(listed.SerializeAsString());
        }
    }
    return answered(response.SerializeAsString());
}

constexpr auto methods = std::to_array<admin_method>({
    {master_service, "AddReplicationPeer", change_peer<peer_action::add>},
    {master_service, "UpdateReplicationPeerConfig", change_peer<peer_action::alter>},
    {master_service, "RemoveReplicationPeer", change_peer<peer_action::remove>},
    {master_service, "EnableReplicationPeer", change_peer<peer_action::enable>},
    {master_service, "DisableReplicationPeer", change_peer<peer_action::disable>},
    {master_service, "GetReplicationPeerConfig", read_peer},
    {master_service, "IsReplicationPeerEnabled", is_enabled},
    {master_service, "ListReplicationPeers", list_peers},
});

} // namespace

std::span<const admin_method> peer_methods() {
    return methods;
}

} // namespace troupe::hbase
