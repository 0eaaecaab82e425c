// The framing of HBase's RPC. A client sends a preamble, a connection header, and then calls, which
// are answered in any order. All but the preamble come after their length.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/hbase/java_exception.hpp"

namespace troupe::hbase {

using call_id = std::uint32_t;

/// Stands for the connection, in an answer to its preamble or header.
inline constexpr call_id no_call = 0xffff'ffff;

inline constexpr std::size_t preamble_size = 6;
inline constexpr std::size_t frame_length_size = 4;

enum class preamble : std::uint8_t {
    simple,   ///< The connection header follows.
    kerberos, ///< A login by GSSAPI follows.
    token,    ///< A login by DIGEST-MD5 follows.
    other_sasl,
    registry, ///< Asks for the cluster's id and nothing else.
    security, ///< Asks for the server's principal; another preamble follows.
};

/// Throws `error` if the bytes are not of this protocol, or of this version of it.
preamble decode_preamble(std::string_view bytes);

struct connection_header {
    std::string user;
    std::string service;
    bool cell_blocks = false;
    bool tags = false;                ///< Its cell blocks show each cell's time to live.
    bool cell_blocks_in_gets = false; ///< Clients before 1.3 look for a get's cells in its message.
    std::string cipher{};             ///< One that the client wants in the place of SASL's.
};

/// Throws `error` if it is malformed, or asks for a codec or a compressor that Troupe lacks.
connection_header decode_connection_header(std::string_view frame);

/// The views are of the frame.
struct call {
    call_id id = 0;
    std::string_view method;
    std::chrono::milliseconds timeout{0}; ///< Zero if the client gave none.
    std::string_view message;
    std::string_view cell_block;
};

/// Throws `error` if the frame is malformed.
call decode_call(std::string_view frame);

/// The id alone, from as much of a frame as has arrived; `no_call` if that does not tell.
call_id peek_call_id(std::string_view partial_frame);

/// Appends a response. Returns the room after it for its cell block, which the caller must fill.
char* write_response(std::string& output, call_id id, std::string_view message,
                     std::size_t cell_block_size = 0);

void write_exception(std::string& output, call_id id, const java_exception& failure);

} // namespace troupe::hbase
