#include <algorithm>

#include <fmt/core.h>

#include "actors/coordinator/requests.hpp"
#include "protocol/model/feed_peer.hpp"
#include "protocol/model/schema_codec.hpp"

namespace troupe {
namespace {

using admin::peer_action;

constexpr std::size_t max_peers = 32;
constexpr std::size_t max_peer_bytes = 256 << 10;

/// The name is also that of a file, which holds the peer's credentials.
void check_peer_name(std::string_view name) {
    const auto is_allowed = [](char letter) {
        return letter == '_' || (letter >= '0' && letter <= '9') ||
               (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
    };
    if (name.empty() || name.size() > 64 || !std::ranges::all_of(name, is_allowed)) {
        throw error(error_code::invalid_argument,
                    fmt::format("{} cannot name a peer; use up to 64 letters, digits and "
                                "underscores",
                                quote(name)));
    }
}

const feed_peer& given_peer(const admin::change_peer& request) {
    if (!request.peer) {
        throw error(error_code::invalid_argument, "the request does not describe the peer");
    }
    const feed_peer& peer = *request.peer;
    peer_target::parse(peer.address);
    if (encode(peer).size() > max_peer_bytes) {
        throw error(error_code::too_large,
                    fmt::format("peer {} names too many tables; name their namespaces instead",
                                quote(request.name)));
    }
    return peer;
}

feed_peer added(coordination& shared, const catalog& contents, const admin::change_peer& request) {
    check_peer_name(request.name);
    if (contents.peers.contains(request.name)) {
        throw error(error_code::peer_exists,
                    fmt::format("peer {} already exists", quote(request.name)));
    }
    if (contents.peers.size() >= max_peers) {
        throw error(error_code::too_large,
                    fmt::format("a cluster may have at most {} peers", max_peers));
    }
    feed_peer peer = given_peer(request);
    peer.added = shared.new_region_stamp();
    peer.missed.clear();
    return peer;
}

feed_peer altered(const feed_peer& before, const admin::change_peer& request) {
    feed_peer peer = given_peer(request);
    if (peer.address != before.address) {
        throw error(error_code::invalid_argument,
                    fmt::format("the address of peer {} cannot change; add another peer",
                                quote(request.name)));
    }
    peer.enabled = before.enabled;
    peer.added = before.added;
    peer.missed = before.missed;
    return peer;
}

feed_peer changed(feed_peer peer, const admin::change_peer& request) {
    if (request.action == peer_action::alter) {
        return altered(peer, request);
    }
    if (request.action == peer_action::note_missed) {
        peer.missed.insert(request.table);
        return peer;
    }
    peer.enabled = request.action == peer_action::enable;
    if (peer.enabled) {
        peer.missed.clear();
    }
    return peer;
}

} // namespace

job<> serve(coordination& shared, const admin::change_peer& request) {
    return shared.commit([&](catalog_draft& draft) {
        if (request.action == peer_action::note_missed) {
            draft.view().table(request.table);
        }
        auto next = std::make_shared<feed_peer>(
            request.action == peer_action::add
                ? added(shared, draft.view(), request)
                : changed(find_peer(draft.view(), request.name), request));
        if (request.action == peer_action::remove) {
            draft.edit().peers.erase(request.name);
        } else {
            draft.edit().peers[request.name] = std::move(next);
        }
    });
}

} // namespace troupe
