#include "protocol/model/bytes.hpp"

#include <algorithm>
#include <array>

#include "protocol/model/error.hpp"

namespace troupe {

void append_varint(std::string& to, std::uint64_t number) {
    std::array<char, max_varint_size> bytes{};
    to.append(bytes.data(), store_varint(bytes.data(), number) - bytes.data());
}

void append_sized(std::string& to, std::string_view bytes) {
    append_varint(to, bytes.size());
    to.append(bytes);
}

std::uint64_t checked_reader::long_varint(std::uint8_t first) {
    std::uint64_t number = first & 0x7f;
    for (int shift = 7; shift < 64; shift += 7) {
        const std::uint64_t next = byte();
        number |= (next & 0x7f) << shift;
        if (next < 0x80) {
            return number;
        }
    }
    throw_malformed();
}

void checked_reader::throw_malformed() {
    throw error(error_code::invalid_argument, "packed data is cut short or malformed");
}

std::string encode_counter(std::int64_t number) {
    std::string value;
    append_fixed(value, __builtin_bswap64(static_cast<std::uint64_t>(number)));
    return value;
}

std::optional<std::int64_t> decode_counter(std::string_view value) {
    if (value.size() != sizeof(std::int64_t)) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(__builtin_bswap64(load<std::uint64_t>(&value.front())));
}

std::string printable(std::string_view bytes) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    const auto needs_escape = [](char byte) { return byte < ' ' || byte > '~' || byte == '\\'; };
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const std::string_view plain(bytes.begin(), std::ranges::find_if(bytes, needs_escape));
        text += plain;
        bytes.remove_prefix(plain.size());
        if (!bytes.empty()) {
            text += {'\\', 'x', digits[(bytes.front() >> 4) & 0xf], digits[bytes.front() & 0xf]};
            bytes.remove_prefix(1);
        }
    }
    return text;
}

std::string quote(std::string_view bytes) {
    constexpr std::size_t shown = 120;
    return "'" + printable(bytes.substr(0, shown)) + (bytes.size() > shown ? "...'" : "'");
}

std::string prefix_end(std::string_view prefix) {
    std::string end(prefix.substr(0, prefix.find_last_not_of('\xff') + 1));
    if (!end.empty()) {
        end.back() = static_cast<char>(static_cast<std::uint8_t>(end.back()) + 1);
    }
    return end;
}

key_range key_range::intersection(const key_range& other) const {
    const bool ours_ends_first = other.end.empty() || (!end.empty() && end < other.end);
    return {std::max(start, other.start), ours_ends_first ? end : other.end};
}

} // namespace troupe
