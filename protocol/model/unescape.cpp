#include "protocol/model/unescape.hpp"

#include <charconv>
#include <cstdint>

namespace troupe {

std::string unescape(std::string_view text) {
    std::string bytes;
    while (!text.empty()) {
        std::uint8_t byte = 0;
        const bool is_escape =
            text.size() >= 4 && text.starts_with("\\x") &&
            std::from_chars(&text[2], &text[2] + 2, byte, 16).ptr == &text[2] + 2;
        bytes += is_escape ? static_cast<char>(byte) : text.front();
        text.remove_prefix(is_escape ? 4 : 1);
    }
    return bytes;
}

} // namespace troupe
