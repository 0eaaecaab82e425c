// The messages between the copies of a region.
#include "protocol/peer/parts.hpp"

namespace troupe::peer {

namespace {

using builder = wire::RegionMessage::Builder;

std::string_view fill_body(builder to, const append& body) {
    auto fields = to.initAppend();
    fields.setPreviousEpoch(raw(body.previous.epoch));
    fields.setPrevious(raw(body.previous.sequence));
    fields.setCommitted(raw(body.committed));
    fields.setRetained(raw(body.retained));
    fields.setEntriesEpoch(raw(body.entries.epoch));
    fields.setLast(raw(body.entries.last));
    fields.setCount(body.entries.count);
    return body.entries.bytes;
}

append read_body(wire::RegionMessage::Append::Reader from, std::string_view payload) {
    append body{.previous = {epoch{from.getPreviousEpoch()}, sequence{from.getPrevious()}},
                .committed = sequence{from.getCommitted()},
                .retained = sequence{from.getRetained()},
                .entries = {.epoch = epoch{from.getEntriesEpoch()},
                            .last = sequence{from.getLast()},
                            .count = from.getCount()}};
    if (!payload.empty()) {
        body.entries.owner = std::make_shared<const std::string>(payload);
        body.entries.bytes = *body.entries.owner;
    }
    return body;
}

std::string_view fill_body(builder to, const acknowledgement& body) {
    auto fields = to.initAcknowledgement();
    fields.setDurable(raw(body.durable));
    fields.setWhole(body.whole);
    return {};
}

acknowledgement read_body(wire::RegionMessage::Acknowledgement::Reader from) {
    return {.durable = sequence{from.getDurable()}, .whole = from.getWhole()};
}

std::string_view fill_body(builder to, const refusal& body) {
    auto fields = to.initRefusal();
    fields.setPrevious(raw(body.previous));
    fields.setWantsCopy(body.wants_copy);
    return {};
}

refusal read_body(wire::RegionMessage::Refusal::Reader from) {
    return {.previous = sequence{from.getPrevious()}, .wants_copy = from.getWantsCopy()};
}

std::string_view fill_body(builder to, const offer& body) {
    auto fields = to.initOffer();
    fields.setFlushedEpoch(raw(body.flushed.epoch));
    fields.setFlushed(raw(body.flushed.sequence));
    fields.setClock(raw(body.clock));
    fields.setPurges(native::as_field(body.purges));
    fields.setFeedMarks(native::as_field(body.feed_marks));
    auto segments = fields.initSegments(body.segments.size());
    for (unsigned index = 0; const offered_segment& each : body.segments) {
        auto segment = segments[index++];
        segment.setFamily(raw(each.family));
        fill(segment.initRange(), each.range);
        segment.setLoadedAt(raw(each.loaded_at));
    }
    return body.nonces;
}

offer read_body(wire::RegionMessage::Offer::Reader from, std::string_view payload) {
    offer body{.flushed = {epoch{from.getFlushedEpoch()}, sequence{from.getFlushed()}},
               .clock = stamp{from.getClock()},
               .nonces = std::string(payload),
               .purges = as_string(from.getPurges()),
               .feed_marks = as_string(from.getFeedMarks())};
    for (const auto segment : from.getSegments()) {
        body.segments.push_back({family_id{segment.getFamily()}, read(segment.getRange()),
                                 sequence{segment.getLoadedAt()}});
    }
    return body;
}

std::string_view fill_body(builder to, const fetch& body) {
    auto fields = to.initFetch();
    fields.setSegment(body.segment);
    fields.setOffset(body.offset);
    fields.setLoad(raw(body.load));
    return {};
}

fetch read_body(wire::RegionMessage::Fetch::Reader from) {
    return {
        .segment = from.getSegment(), .offset = from.getOffset(), .load = load_id{from.getLoad()}};
}

std::string_view fill_body(builder to, const piece& body) {
    auto fields = to.initPiece();
    fields.setSegment(body.segment);
    fields.setOffset(body.offset);
    fields.setLoad(raw(body.load));
    fields.setFileSize(body.file_size);
    return body.bytes;
}

piece read_body(wire::RegionMessage::Piece::Reader from, std::string_view payload) {
    return {.segment = from.getSegment(),
            .offset = from.getOffset(),
            .file_size = from.getFileSize(),
            .bytes = std::string(payload),
            .load = load_id{from.getLoad()}};
}

std::string_view fill_body(builder to, const load_offer& body) {
    to.setLoadOffer(native::as_field(body.outline));
    return {};
}

std::string_view fill_body(builder to, const load_taken& body) {
    to.setLoadTaken(raw(body.load));
    return {};
}

decltype(region_message::body) read_body(wire::RegionMessage::Reader from,
                                         native::frame_reader& frame) {
    switch (native::enumerator(raw(from.which()), wire::RegionMessage::LOAD_TAKEN)) {
    case wire::RegionMessage::APPEND:
        return read_body(from.getAppend(), take_payload(frame));
    case wire::RegionMessage::ACKNOWLEDGEMENT:
        return read_body(from.getAcknowledgement());
    case wire::RegionMessage::REFUSAL:
        return read_body(from.getRefusal());
    case wire::RegionMessage::OFFER:
        return read_body(from.getOffer(), take_payload(frame));
    case wire::RegionMessage::FETCH:
        return read_body(from.getFetch());
    case wire::RegionMessage::LOAD_OFFER:
        return load_offer{as_string(from.getLoadOffer())};
    case wire::RegionMessage::LOAD_TAKEN:
        return load_taken{load_id{from.getLoadTaken()}};
    case wire::RegionMessage::PIECE:
        break;
    }
    return read_body(from.getPiece(), take_payload(frame));
}

} // namespace

std::string_view fill(wire::RegionMessage::Builder to, const region_message& sent) {
    to.setRegion(raw(sent.region));
    to.setEpoch(raw(sent.epoch));
    to.setRound(sent.round);
    return std::visit([&](const auto& body) { return fill_body(to, body); }, sent.body);
}

region_message read(wire::RegionMessage::Reader from, native::frame_reader& frame) {
    return {.region = region_id{from.getRegion()},
            .epoch = epoch{from.getEpoch()},
            .round = from.getRound(),
            .body = read_body(from, frame)};
}

} // namespace troupe::peer
