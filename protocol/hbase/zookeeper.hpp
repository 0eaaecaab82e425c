// As much of ZooKeeper's protocol as reading takes. Sessions own nothing here, so any session id is
// honoured, also after a restart. Frames are given without their length and appended with it.
// The functions throw `error` for a malformed frame.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/hbase/directory.hpp"

namespace troupe::hbase::zookeeper {

/// ZooKeeper's own limit.
inline constexpr std::size_t max_frame_size = 1 << 20;

/// Answers a connection's first frame. Returns how long the client may stay silent.
std::chrono::milliseconds answer_handshake(std::string_view frame, std::int64_t fresh_session,
                                           const directory& names, std::string& output);

/// Returns false if the client has ended its session.
bool answer_request(std::string_view frame, const directory& names, std::string& output);

} // namespace troupe::hbase::zookeeper
