// The forms that a body can take, and the choice among them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace troupe::rest {

enum class format : std::uint8_t { json, xml, protobuf, binary, text };

struct media_type {
    std::string_view name;
    format form;
};

namespace media {

inline constexpr media_type json{"application/json", format::json};
inline constexpr media_type xml{"text/xml", format::xml};
inline constexpr media_type application_xml{"application/xml", format::xml};
inline constexpr media_type protobuf{"application/x-protobuf", format::protobuf};
inline constexpr media_type ietf_protobuf{"application/protobuf", format::protobuf};
inline constexpr media_type binary{"application/octet-stream", format::binary};
inline constexpr media_type text{"text/plain", format::text};

} // namespace media

/// What an `Accept` or `Content-Type` header likes best of `offered`; the first, if it likes
/// several alike.
std::optional<media_type> choose_media(std::string_view header,
                                       std::span<const media_type> offered);

/// Whether a list such as `Accept-Encoding` names the item, with a weight above zero.
bool lists(std::string_view header, std::string_view item);

/// JSON's parser takes no byte order mark, which Windows's tools write.
inline std::string_view without_byte_order_mark(std::string_view text) {
    return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

} // namespace troupe::rest
