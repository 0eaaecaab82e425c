// The wire between nodes: a greeting and then packets, each in a frame of the native wire.
// Encoding appends to a buffer, and leaves it as it was if it throws `error`. Decoding takes one
// whole frame from outside, at any alignment, and throws `error` if it is malformed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/model/peer.hpp"

namespace troupe::peer {

inline constexpr std::uint16_t protocol_version = 1;
inline constexpr std::size_t lane_count = raw(lane::pulses) + 1;

/// Opens a connection, which then carries one lane's packets in one direction.
struct greeting {
    std::string cluster_id;
    node_id from{};
    stamp started{};
    node_id to{};
    peer::lane lane{};
    std::uint64_t serial = 0; ///< Rises with each connection of one incarnation.
    std::uint16_t version = protocol_version;

    bool operator==(const greeting&) const = default;
};

/// A well-framed call whose request is at fault, such as one with a bad schema. It is answered with
/// this error, and the connection goes on.
class refused_call : public error {
public:
    refused_call(std::uint64_t id, const error& cause) : error(cause), id_(id) {}

    std::uint64_t id() const {
        return id_;
    }

private:
    std::uint64_t id_;
};

void encode(std::string& to, const greeting& hello);
void encode(std::string& to, std::uint64_t catalog_version, const message& sent);

greeting decode_greeting(std::string_view frame);

/// The sender is left for the caller to fill in, from the greeting. May throw `refused_call`.
packet decode_packet(std::string_view frame);

} // namespace troupe::peer
