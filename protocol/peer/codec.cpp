#include "protocol/peer/codec.hpp"

#include <cstddef>

#include "protocol/peer/parts.hpp"

namespace troupe::peer {

namespace {

using builder = wire::Packet::Builder;

// Each of these returns what the payload starts with.

std::string_view fill_message(builder to, const heartbeat& sent) {
    auto fields = to.initHeartbeat();
    fields.setIsAnswer(sent.is_answer);
    fields.setAskedAtNanoseconds(sent.asked_at.count());
    fields.setAskerStarted(raw(sent.asker_started));
    fields.setAdopted(sent.adopted);
    fields.setBreaks(sent.breaks);
    fields.setLeaving(sent.leaving);
    return {};
}

std::string_view fill_message(builder to, const pulse& /*sent*/) {
    to.setPulse();
    return {};
}

std::string_view fill_message(builder to, const catalog_news& sent) {
    to.setCatalogNews(sent.base);
    return sent.difference;
}

std::string_view fill_message(builder to, const node_report& sent) {
    fill(to.initReport(), sent);
    return {};
}

std::string_view fill_message(builder to, const region_message& sent) {
    return fill(to.initRegion(), sent);
}

template <class Request>
void fill_request(wire::Call::Builder to, const Request& request) {
    if constexpr (std::is_same_v<Request, node_request>) {
        fill(to.initNode(), request);
    } else if constexpr (requires { request.principal; }) {
        if (request.principal) {
            auto asker = to.initPrincipal();
            asker.setUser(as_data(request.principal->user));
            asker.setAddress(as_data(request.principal->address));
            asker.setMethod(raw(request.principal->method));
        }
    }
}

std::string_view fill_message(builder to, const call& sent) {
    auto fields = to.initCall();
    fields.setId(sent.id);
    std::visit([&](const auto& request) { fill_request(fields, request); }, sent.request);
    return {};
}

std::string_view fill_message(builder to, const answer& sent) {
    auto fields = to.initAnswer();
    fields.setId(sent.id);
    if (const auto* reply = std::get_if<node_reply>(&sent.reply)) {
        fill(fields.initNode(), *reply);
    }
    return {};
}

/// Appends what a client could ask, or be told, as the frame that a client would see.
struct client_frame_writer {
    std::string& to;

    void operator()(const node_request& /*request*/) const {}
    void operator()(const node_reply& /*reply*/) const {}

    void operator()(const batch_request& batch) const {
        std::vector<const operation*> operations;
        operations.reserve(batch.operations.size());
        for (const operation& each : batch.operations) {
            operations.push_back(&each);
        }
        native::encode(to, {}, native::batch_view{batch.region, operations, batch.reach});
    }

    void operator()(const scan_page& page) const {
        native::encode_head(to, {}, page);
        to += page.rows.bytes();
    }

    void operator()(const auto& other) const {
        native::encode(to, {}, other);
    }
};

/// Returns where the payload starts.
std::size_t append_packet(std::string& to, std::uint64_t catalog_version, const message& sent) {
    native::frame_writer frame;
    auto root = frame.root<wire::Packet>();
    root.setCatalogVersion(catalog_version);
    const std::string_view payload =
        std::visit([&](const auto& each) { return fill_message(root, each); }, sent);
    frame.finish(to, {});
    to += payload;
    return to.size() - payload.size();
}

heartbeat read_message(wire::Heartbeat::Reader from) {
    return {.is_answer = from.getIsAnswer(),
            .asked_at = std::chrono::nanoseconds(from.getAskedAtNanoseconds()),
            .asker_started = stamp{from.getAskerStarted()},
            .adopted = from.getAdopted(),
            .breaks = from.getBreaks(),
            .leaving = from.getLeaving()};
}

call read_message(wire::Call::Reader from, native::frame_reader& frame) {
    if (from.hasNode()) {
        return {from.getId(), read(from.getNode())};
    }
    auto decoded = attempt([&] { return native::decode_request(take_payload(frame)); });
    if (!decoded.ok()) {
        throw refused_call(from.getId(), decoded.error());
    }
    const auto as_call = [&]<class Request>(Request& request) -> call {
        if constexpr (requires { request.principal; }) {
            if (from.hasPrincipal()) {
                const auto asker = from.getPrincipal();
                request.principal = std::make_shared<principal>(principal{
                    as_string(asker.getUser()), as_string(asker.getAddress()),
                    native::enumerator(asker.getMethod(), login_method::delegation_token)});
            }
        }
        if constexpr (std::is_same_v<Request, native::inquiry>) {
            native::throw_malformed("it passes on a client's inquiry");
        } else {
            return {from.getId(), std::move(request)};
        }
    };
    return std::visit(as_call, decoded.value());
}

answer read_message(wire::Answer::Reader from, native::frame_reader& frame) {
    if (from.hasNode()) {
        return {from.getId(), read(from.getNode())};
    }
    const auto as_answer = [&]<class Reply>(Reply& reply) -> answer {
        if constexpr (std::is_same_v<Reply, native::welcome>) {
            native::throw_malformed("it answers a call with a welcome");
        } else {
            return {from.getId(), std::move(reply)};
        }
    };
    native::reply decoded = native::decode_reply(take_payload(frame));
    return std::visit(as_answer, decoded);
}

message read_message(wire::Packet::Reader from, native::frame_reader& frame) {
    switch (native::enumerator(raw(from.which()), wire::Packet::PULSE)) {
    case wire::Packet::HEARTBEAT:
        return read_message(from.getHeartbeat());
    case wire::Packet::PULSE:
        return pulse{};
    case wire::Packet::CATALOG_NEWS:
        return catalog_news{from.getCatalogNews(), std::string(take_payload(frame))};
    case wire::Packet::REPORT:
        return read(from.getReport());
    case wire::Packet::CALL:
        return read_message(from.getCall(), frame);
    case wire::Packet::ANSWER:
        return read_message(from.getAnswer(), frame);
    case wire::Packet::REGION:
        break;
    }
    return read(from.getRegion(), frame);
}

} // namespace

void encode(std::string& to, const greeting& hello) {
    native::frame_writer frame;
    auto root = frame.root<wire::Greeting>();
    root.setProtocolVersion(hello.version);
    root.setClusterId(as_data(hello.cluster_id));
    root.setFrom(raw(hello.from));
    root.setStarted(raw(hello.started));
    root.setTo(raw(hello.to));
    root.setLane(raw(hello.lane));
    root.setSerial(hello.serial);
    frame.finish(to, {});
}

void encode(std::string& to, std::uint64_t catalog_version, const message& sent) {
    const std::size_t start = to.size();
    const std::size_t payload_start = append_packet(to, catalog_version, sent);
    try {
        if (const auto* asked = std::get_if<call>(&sent)) {
            std::visit(client_frame_writer{to}, asked->request);
        } else if (const auto* told = std::get_if<answer>(&sent)) {
            std::visit(client_frame_writer{to}, told->reply);
        }
    } catch (const error&) {
        to.resize(start);
        throw;
    }
    store<std::uint64_t>(&to[start + offsetof(native::frame_header, payload_size)],
                         to.size() - payload_start);
}

greeting decode_greeting(std::string_view frame) {
    return native::decode<wire::Greeting>(frame, [](auto from, native::frame_reader& /*frame*/) {
        return greeting{.cluster_id = as_string(from.getClusterId()),
                        .from = node_id{from.getFrom()},
                        .started = stamp{from.getStarted()},
                        .to = node_id{from.getTo()},
                        .lane = native::enumerator(from.getLane(), lane::pulses),
                        .serial = from.getSerial(),
                        .version = from.getProtocolVersion()};
    });
}

packet decode_packet(std::string_view frame) {
    return native::decode<wire::Packet>(frame, [](auto from, native::frame_reader& parts) {
        return packet{.catalog_version = from.getCatalogVersion(),
                      .message = read_message(from, parts)};
    });
}

} // namespace troupe::peer
