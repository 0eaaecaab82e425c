// Byte strings: how numbers are laid into them, how they print, and ranges of them.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/model/short_bytes.hpp"

namespace troupe {

static_assert(std::endian::native == std::endian::little, "the formats are little-endian");

template <class Number>
Number load(const char* from) {
    Number number;
    std::memcpy(&number, from, sizeof number);
    return number;
}

template <class Number>
void store(char* to, Number number) {
    std::memcpy(to, &number, sizeof number);
}

template <class Number>
void append_fixed(std::string& to, Number number) {
    to.append(reinterpret_cast<const char*>(&number), sizeof number);
}

inline constexpr std::size_t max_varint_size = 10;

/// Writes seven bits a byte, low bits first, and returns the end.
inline char* store_varint(char* to, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) {
        *to++ = static_cast<char>(number | 0x80);
    }
    *to++ = static_cast<char>(number);
    return to;
}

constexpr std::size_t varint_size(std::uint64_t number) {
    return (std::bit_width(number | 1) + 6) / 7;
}

/// Writes the length as a varint, then the bytes, and returns the end.
inline char* store_sized(char* to, std::string_view bytes) {
    return copy_bytes(store_varint(to, bytes.size()), bytes);
}

constexpr std::size_t sized_size(std::string_view bytes) {
    return varint_size(bytes.size()) + bytes.size();
}

/// Returns the new bytes. To write several short fields over them is faster than to append each.
inline char* lengthen(std::string& bytes, std::size_t by) {
    bytes.append(by, '\0');
    return bytes.data() + bytes.size() - by;
}

void append_varint(std::string& to, std::uint64_t number);

/// Appends the length as a varint, then the bytes.
void append_sized(std::string& to, std::string_view bytes);

/// Reads bytes that we wrote or have already checked.
class trusted_reader {
public:
    explicit trusted_reader(const char* at) : at_(at) {}

    std::uint8_t byte() {
        return static_cast<std::uint8_t>(*at_++);
    }

    [[gnu::always_inline]] std::uint64_t varint() {
        std::uint64_t number = byte();
        if (number < 0x80) [[likely]] {
            return number;
        }
        number &= 0x7f;
        for (int shift = 7;; shift += 7) {
            const std::uint64_t next = byte();
            number |= (next & 0x7f) << shift;
            if (next < 0x80) {
                return number;
            }
        }
    }

    std::string_view take(std::size_t size) {
        at_ += size;
        return {at_ - size, size};
    }

    [[gnu::always_inline]] std::string_view sized() {
        return take(varint());
    }

    const char* position() const {
        return at_;
    }

private:
    const char* at_;
};

/// Reads bytes from outside. Throws `error` (invalid_argument) rather than pass their end.
class checked_reader {
public:
    explicit checked_reader(std::string_view bytes) : rest_(bytes) {}

    std::uint8_t byte() {
        return static_cast<std::uint8_t>(take(1).front());
    }

    std::uint64_t varint() {
        const std::uint8_t first = byte();
        return first < 0x80 ? first : long_varint(first);
    }

    std::string_view take(std::size_t size) {
        if (size > rest_.size()) [[unlikely]] {
            throw_malformed();
        }
        const std::string_view taken(rest_.data(), size);
        rest_.remove_prefix(size);
        return taken;
    }

    std::string_view sized() {
        return take(varint());
    }

    std::string_view rest() const {
        return rest_;
    }

    [[noreturn]] static void throw_malformed();

private:
    std::uint64_t long_varint(std::uint8_t first);

    std::string_view rest_;
};

/// A counter as HBase stores it: eight bytes, big-endian.
std::string encode_counter(std::int64_t number);

/// Nothing if the value is not eight bytes long.
std::optional<std::int64_t> decode_counter(std::string_view value);

/// As HBase prints bytes: ASCII as it is; the backslash and all else as `\xNN`.
std::string printable(std::string_view bytes);

/// For messages: printable, in single quotes, and cut short if long.
std::string quote(std::string_view bytes);

/// The first key after all that start with `prefix`; empty if there is none.
std::string prefix_end(std::string_view prefix);

/// The keys from `start` up to but not including `end`. An empty `end` is unbounded.
struct key_range {
    std::string start;
    std::string end;

    bool contains(std::string_view key) const {
        return compare_bytes(key, start) >= 0 && (end.empty() || compare_bytes(key, end) < 0);
    }

    bool empty() const {
        return !end.empty() && start >= end;
    }

    key_range intersection(const key_range& other) const;

    bool operator==(const key_range&) const = default;
};

} // namespace troupe
