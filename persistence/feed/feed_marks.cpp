#include "persistence/feed/feed_marks.hpp"

#include <algorithm>

namespace troupe {

namespace {

/// Twice as many as a cluster may have. Those that have been removed fall behind, and then go.
constexpr std::size_t most_peers = 64;

void raise_by(feed_position& position, checked_reader& in, const key_range& rows) {
    for (const feed_place& place : feed_position::read(in).within(rows)) {
        position.raise(place);
    }
}

} // namespace

std::string feed_marks::encode() const {
    std::string encoded;
    if (dropped_until == stamp{} && peers.empty()) {
        return encoded;
    }
    append_varint(encoded, raw(dropped_until));
    dropped.append_to(encoded);
    append_varint(encoded, peers.size());
    for (const auto& [peer, position] : peers) {
        append_varint(encoded, raw(peer));
        position.append_to(encoded);
    }
    return encoded;
}

void feed_marks::merge(std::string_view encoded, const key_range& rows) {
    for (checked_reader in(encoded); !in.rest().empty();) {
        dropped_until = std::max(dropped_until, static_cast<stamp>(in.varint()));
        raise_by(dropped, in, rows);
        for (std::uint64_t left = in.varint(); left > 0; --left) {
            raise_by(peers[static_cast<stamp>(in.varint())], in, rows);
        }
    }
    while (peers.size() > most_peers) {
        peers.erase(std::ranges::min_element(
            peers, {}, [](const auto& peer) { return peer.second.furthest(); }));
    }
}

} // namespace troupe
