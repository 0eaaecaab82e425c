#include "protocol/model/digits.hpp"

#include <random>

#include <fmt/format.h>

namespace troupe {

std::string to_hex(std::span<const unsigned char> bytes) {
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string to_hex(std::string_view bytes) {
    return to_hex(std::span(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()));
}

std::string random_hex(std::size_t digits) {
    std::random_device source;
    std::string text;
    while (text.size() < digits) {
        text += fmt::format("{:08x}", source());
    }
    text.resize(digits);
    return text;
}

} // namespace troupe
