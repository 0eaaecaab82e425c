// The native wire: requests and replies to and from frames. See docs/native-protocol.md.
// Encoding appends to a buffer, and leaves it as it was if it throws `error`. Decoding takes bytes
// from outside, at any alignment, and throws `error` if they are malformed.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "protocol/model/admin.hpp"
#include "protocol/model/request.hpp"

namespace troupe::native {

inline constexpr std::uint16_t default_port = 7710;
inline constexpr std::uint16_t protocol_version = 1;

/// Each side's first bytes: a name and its version.
inline constexpr std::size_t preface_size = 8;
void append_preface(std::string& to);

/// The peer's version, or nothing until all has arrived. Throws `error` for another protocol.
std::optional<std::uint16_t> read_preface(std::string_view input);

/// Chosen by the client, and echoed in the reply.
enum class request_id : std::uint32_t {};

struct frame_header {
    request_id id{};
    std::uint32_t message_size = 0;
    std::uint64_t payload_size = 0;

    /// Nothing until it has all arrived. Throws `error` if the sizes cannot be added up.
    static std::optional<frame_header> read(std::string_view input);

    std::uint64_t frame_size() const {
        return sizeof(frame_header) + message_size + payload_size;
    }
};

/// The most operations, mutations, conditions, columns and keys that one request may list in all.
inline constexpr std::size_t max_request_elements = std::size_t{1} << 21;

struct member {
    node_id node{};
    std::string address; ///< Of its native port.
};

/// The node's first frame, and its answer to an `inquiry`.
struct welcome {
    request_limits limits;
    node_id node{}; ///< Zero for a single node.
    std::string cluster_id{};
    std::vector<member> members{};
};

/// Answered at once by the gateway itself, and so also a sign of life.
struct inquiry {
    bool wants_members = false;
};

using request = std::variant<batch_request, scan_request, aggregate_request, task_request,
                             admin_request, inquiry>;
using reply =
    std::variant<error, welcome, batch_reply, scan_page, aggregate_totals, task_reply, admin_reply>;

/// A batch whose operations lie scattered, as a client holds them.
struct batch_view {
    region_id region{};
    std::span<const operation* const> operations;
    troupe::reach reach = reach::primary;
};

void encode(std::string& to, request_id id, const batch_view& batch);
void encode(std::string& to, request_id id, const scan_request& scan);
void encode(std::string& to, request_id id, const aggregate_request& aggregate);
void encode(std::string& to, request_id id, const task_request& task);
void encode(std::string& to, request_id id, const admin_request& admin);
void encode(std::string& to, request_id id, const inquiry& asked);

void encode(std::string& to, request_id id, const error& failure);
void encode(std::string& to, request_id id, const welcome& greeting);
void encode(std::string& to, request_id id, const batch_reply& outcomes);
void encode(std::string& to, request_id id, const aggregate_totals& totals);
void encode(std::string& to, request_id id, const task_reply& answer);
void encode(std::string& to, request_id id, const admin_reply& admin);

/// All of the frame but `page.rows.bytes()`, which the caller sends next.
void encode_head(std::string& to, request_id id, const scan_page& page);

/// These take one whole frame, with its header.
request decode_request(std::string_view frame);
reply decode_reply(std::string_view frame);

} // namespace troupe::native
