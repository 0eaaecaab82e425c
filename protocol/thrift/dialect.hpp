// How a connection speaks Thrift. Its first bytes tell, so nothing has to be configured.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace troupe::thrift {

enum class encoding : std::uint8_t { binary, compact };

struct dialect {
    thrift::encoding encoding = encoding::binary;
    bool framed = false; ///< Each message follows its size.

    bool operator==(const dialect&) const = default;
};

inline constexpr std::size_t frame_header_size = 4;
inline constexpr std::int32_t max_method_size = 255;
inline constexpr std::int32_t max_container_size = 1'000'000;

/// In all the containers of one call.
inline constexpr std::size_t max_elements = 4'000'000;
inline constexpr std::size_t max_nesting = 32;

/// Nothing until enough has arrived. Throws `error` (unsupported) for anything else, such as HTTP.
std::optional<dialect> detect_dialect(std::string_view first_bytes);

/// What a reply repeats from its call.
struct call_header {
    std::string method;
    std::int32_t number = 0;
};

} // namespace troupe::thrift
