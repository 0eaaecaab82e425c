#include "protocol/rest/base64.hpp"

#include <algorithm>
#include <optional>

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <modp_b64.h>

#include "protocol/model/bytes.hpp"
#include "protocol/rest/values.hpp"

namespace troupe::rest {

namespace {

std::optional<std::string_view> decode_strictly(std::string_view text, std::string& buffer) {
    buffer.resize(std::max(buffer.size(), modp_b64_decode_len(text.size())));
    const std::size_t size = modp_b64_decode(buffer.data(), text.data(), text.size());
    return size == static_cast<std::size_t>(-1)
               ? std::nullopt
               : std::optional(std::string_view(buffer.data(), size));
}

std::string in_strict_form(std::string_view text) {
    std::string strict(text);
    std::erase_if(strict, absl::ascii_isspace);
    std::ranges::replace(strict, '-', '+');
    std::ranges::replace(strict, '_', '/');
    strict.resize((strict.size() + 3) / 4 * 4, '=');
    return strict;
}

} // namespace

char* store_base64(char* to, std::string_view bytes) {
    return to + modp_b64_encode(to, bytes.data(), bytes.size());
}

std::string to_base64(std::string_view bytes) {
    std::string text(base64_size(bytes.size()), '\0');
    store_base64(text.data(), bytes);
    return text;
}

std::string_view read_base64(std::string_view text, std::string_view what, std::string& buffer) {
    auto bytes = decode_strictly(text, buffer);
    if (!bytes) {
        bytes = decode_strictly(in_strict_form(text), buffer);
    }
    if (!bytes) {
        refuse(fmt::format("{} is {}, which is not base64; encode it", what, quote(text)));
    }
    return *bytes;
}

std::string read_base64(std::string_view text, std::string_view what) {
    std::string bytes;
    bytes.resize(read_base64(text, what, bytes).size());
    return bytes;
}

} // namespace troupe::rest
