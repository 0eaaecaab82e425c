// As much of ZooKeeper's protocol as reading takes. Sessions own nothing here, so any session id is
// honoured, also after a restart. Frames are given without their length and appended with it.
// The functions throw `error` for a malformed frame.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/hbase/directory.hpp"

namespace troupe::hbase::zookeeper {

/// ZooKeeper's own limit.
inline constexpr std::size_t max_frame_size = 1 << 20;

/// Answers a connection's first frame. Returns how long the client may stay silent.
std::chrono::milliseconds answer_handshake(std::string_view frame, std::int64_t fresh_session,
                                           const directory& names, std::string& output);

/// The znodes whose children a session watches, with the children that it was shown.
using child_watches = std::map<std::string, std::vector<std::string>>;

/// Returns false if the client has ended its session. Watches fire here too, which is soon enough
/// since clients ping.
bool answer_request(std::string_view frame, const directory& names, child_watches& watches,
                    std::string& output);

/// A step of a SASL login, which `answer_request` does not serve.
struct login_request {
    std::int32_t id = 0;
    std::string_view response;
};

std::optional<login_request> find_login_request(std::string_view frame);

/// The last step has no challenge.
void answer_login(std::int32_t id, const result<std::optional<std::string>>& challenge,
                  std::string& output);

} // namespace troupe::hbase::zookeeper
