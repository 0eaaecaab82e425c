// What the sources of the peer codec share.
#pragma once

#include <string_view>
#include <vector>

#include "protocol/model/peer.hpp"
#include "protocol/native/frame.hpp"
#include "protocol/peer/peer.capnp.h"

namespace troupe::peer {

template <class Id>
void fill_ids(capnp::List<std::uint64_t>::Builder to, const std::vector<Id>& ids) {
    for (unsigned index = 0; const Id id : ids) {
        to.set(index++, raw(id));
    }
}

template <class Id>
std::vector<Id> read_ids(capnp::List<std::uint64_t>::Reader from) {
    std::vector<Id> ids;
    ids.reserve(from.size());
    for (const std::uint64_t id : from) {
        ids.push_back(Id{id});
    }
    return ids;
}

inline void fill(wire::Range::Builder to, const key_range& range) {
    to.setStart(as_data(range.start));
    to.setEnd(as_data(range.end));
}

inline key_range read(wire::Range::Reader from) {
    return {as_string(from.getStart()), as_string(from.getEnd())};
}

inline std::string_view take_payload(native::frame_reader& frame) {
    return frame.payload().take(frame.payload().rest().size());
}

/// Returns the frame's payload.
std::string_view fill(wire::RegionMessage::Builder to, const region_message& sent);
region_message read(wire::RegionMessage::Reader from, native::frame_reader& frame);

void fill(wire::NodeRequest::Builder to, const node_request& request);
node_request read(wire::NodeRequest::Reader from);

void fill(wire::NodeReply::Builder to, const node_reply& reply);
node_reply read(wire::NodeReply::Reader from);

void fill(wire::Report::Builder to, const node_report& report);
node_report read(wire::Report::Reader from);

} // namespace troupe::peer
