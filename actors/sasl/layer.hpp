// What a SASL login leaves behind: a layer that protects the connection's bytes, in packets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "actors/runtime/connection.hpp"

namespace troupe::sasl {

/// From the weakest. The numbers are GSSAPI's bits.
enum class protection : std::uint8_t { authentication = 1, integrity = 2, privacy = 4 };

/// As `hbase.rpc.protection` names it.
std::string_view name_of(protection level);
std::optional<protection> find_protection(std::string_view name);

/// Both directions of one connection. Packets must be unwrapped in the order of their wrapping.
class layer {
public:
    virtual ~layer() = default;

    virtual void wrap(std::string_view plain, std::string& packet) = 0;

    /// Throws `error` (invalid_argument) if the packet is altered, repeated or out of order.
    virtual void unwrap(std::string_view packet, std::string& plain) = 0;
};

/// The size of packet that we ask peers to keep to. Java's clients do not.
inline constexpr std::size_t asked_packet_size = 1 << 20;

struct agreement {
    protection level = protection::authentication;
    std::shared_ptr<sasl::layer> layer; ///< Null for authentication alone.
    std::size_t peer_packet_size = asked_packet_size;
};

/// Sends and takes packets after their 32-bit length. With no layer they hold the plain bytes.
class packet_stage final : public stage {
public:
    /// A packet that would yield more than `max_input` bytes closes the connection.
    packet_stage(agreement agreed, std::size_t max_input);

    void decode(std::string_view wire, std::string& plain, std::string& answer) override;
    void encode(std::string_view plain, std::string& wire) override;

    std::size_t held() const override {
        return unfinished_.size();
    }

    /// `next` serves both directions once one more packet has been sent.
    void replace_after_next_packet(std::shared_ptr<layer> next) {
        next_ = std::move(next);
    }

private:
    std::shared_ptr<layer> layer_;
    std::shared_ptr<layer> next_;
    std::size_t piece_size_;
    std::size_t max_packet_size_;
    std::string unfinished_;
};

void append_length(std::string& to, std::size_t length);

/// Appends the 32-bit length, then the bytes.
void append_packet(std::string& to, std::string_view bytes);

/// Takes the same from the start of `input`, once it is whole. Throws `error` (too_large).
std::optional<std::string_view> take_packet(std::string_view& input, std::size_t max_size);

} // namespace troupe::sasl
