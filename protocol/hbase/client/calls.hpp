// The framing of HBase's RPC from the client's side, and what its exceptions mean.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/hbase/rpc.hpp"

namespace troupe::hbase {

struct outgoing_call {
    std::string_view method; ///< A constant.
    std::string message{};
    std::string cell_block{};
};

/// The views are of the frame.
struct response {
    call_id id = 0;
    std::optional<error> failure{};
    std::string_view message{};
    std::string_view cell_block{};
};

/// For a client that does not authenticate.
inline constexpr std::string_view simple_preamble{"HBas\0P", preamble_size};

/// Asks for cell blocks with tags, so that each cell's time to live travels.
void write_connection_header(std::string& output, std::string_view user, std::string_view service);

void write_call(std::string& output, call_id id, std::chrono::milliseconds timeout,
                const outgoing_call& call);

/// Throws `error` if the frame is malformed.
response decode_response(std::string_view frame);

/// `trace` is the exception's message or its stack trace. One of a class that is not known counts
/// as an unknown outcome, unless the server has said that it is final.
error error_from_java(std::string_view class_name, std::string_view trace, bool is_final);

} // namespace troupe::hbase
