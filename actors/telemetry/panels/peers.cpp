// The panel about the clusters and topics to which changes are sent.
#include <algorithm>

#include "actors/telemetry/panels/panel.hpp"
#include "protocol/model/feed_peer.hpp"

namespace troupe::telemetry {

namespace {

/// Over the nodes that answer: the greatest lag, and one of the troubles.
peer_progress progress_of(const scene& shown, const std::string& name) {
    peer_progress total;
    for (const auto& [id, node] : shown.picture.nodes) {
        const auto found = std::ranges::find(node.peers, name, &peer_progress::name);
        if (found != node.peers.end() && !shown.view.silent.contains(id)) {
            total.lag = std::max(total.lag, found->lag);
            total.sent += found->sent;
            total.trouble = total.trouble.empty() ? found->trouble : total.trouble;
        }
    }
    return total;
}

std::string_view state_of(const feed_peer& peer, const peer_progress& progress) {
    if (!peer.enabled) {
        return "disabled";
    }
    return progress.trouble.empty() ? "sending" : "blocked";
}

} // namespace

json::object peers_panel(const scene& shown, const arguments& /*asked*/) {
    json::array peers;
    if (!shown.caller.holds(rights::admin, {})) {
        return {{"peers", peers}};
    }
    for (const auto& [name, peer] : shown.view.catalog->peers) {
        const peer_progress progress = progress_of(shown, name);
        json::array missed;
        for (const table_name& table : peer->missed) {
            missed.emplace_back(table.text());
        }
        peers.emplace_back(json::object{{"name", name},
                                        {"address", peer->address},
                                        {"state", state_of(*peer, progress)},
                                        {"lag_ms", progress.lag.count()},
                                        {"changes_sent", progress.sent},
                                        {"trouble", progress.trouble.empty()
                                                        ? json::value()
                                                        : json::value(printable(progress.trouble))},
                                        {"missed_tables", std::move(missed)}});
    }
    return {{"peers", std::move(peers)}};
}

} // namespace troupe::telemetry
