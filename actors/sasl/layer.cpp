#include "actors/sasl/layer.hpp"

#include <algorithm>
#include <utility>

#include <arpa/inet.h>
#include <fmt/core.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::sasl {
namespace {

constexpr std::size_t length_size = 4;
constexpr std::size_t least_packet_size = 1024;

/// More than any layer adds to a packet.
constexpr std::size_t overhead = 128;

} // namespace

std::string_view name_of(protection level) {
    return level == protection::privacy     ? "privacy"
           : level == protection::integrity ? "integrity"
                                            : "authentication";
}

std::optional<protection> find_protection(std::string_view name) {
    for (const protection level :
         {protection::authentication, protection::integrity, protection::privacy}) {
        if (name_of(level) == name) {
            return level;
        }
    }
    return std::nullopt;
}

void append_length(std::string& to, std::size_t length) {
    append_fixed(to, htonl(static_cast<std::uint32_t>(length)));
}

void append_packet(std::string& to, std::string_view bytes) {
    append_length(to, bytes.size());
    to += bytes;
}

std::optional<std::string_view> take_packet(std::string_view& input, std::size_t max_size) {
    if (input.size() < length_size) {
        return std::nullopt;
    }
    const std::size_t size = ntohl(load<std::uint32_t>(input.data()));
    if (size > max_size) {
        throw error(error_code::too_large,
                    fmt::format("a message of {} bytes passes the limit of {}", size, max_size));
    }
    if (input.size() < length_size + size) {
        return std::nullopt;
    }
    const std::string_view packet = input.substr(length_size, size);
    input.remove_prefix(length_size + size);
    return packet;
}

packet_stage::packet_stage(agreement agreed, std::size_t max_input)
    : layer_(std::move(agreed.layer)),
      piece_size_(std::clamp(agreed.peer_packet_size, least_packet_size, asked_packet_size) -
                  overhead),
      max_packet_size_(std::max(max_input + overhead, asked_packet_size)) {}

void packet_stage::decode(std::string_view wire, std::string& plain, std::string& /*answer*/) {
    std::string joined;
    if (!unfinished_.empty()) {
        std::string_view so_far = unfinished_.append(wire);
        if (!take_packet(so_far, max_packet_size_)) {
            return;
        }
        joined = std::exchange(unfinished_, {});
        wire = joined;
    }
    while (const auto packet = take_packet(wire, max_packet_size_)) {
        if (!layer_) {
            plain += *packet;
        } else if (!packet->empty()) { // Java wraps an empty write into nothing.
            layer_->unwrap(*packet, plain);
        }
    }
    unfinished_ = wire;
}

void packet_stage::encode(std::string_view plain, std::string& wire) {
    for (std::size_t done = 0; done < plain.size(); done += piece_size_) {
        const std::string_view piece = plain.substr(done, piece_size_);
        if (!layer_) {
            append_packet(wire, piece);
            continue;
        }
        const std::size_t start = wire.size();
        append_length(wire, 0);
        layer_->wrap(piece, wire);
        store(wire.data() + start,
              htonl(static_cast<std::uint32_t>(wire.size() - start - length_size)));
        if (next_) {
            layer_ = std::exchange(next_, nullptr);
        }
    }
}

} // namespace troupe::sasl
