// What HBase's and ZooKeeper's formats are made of: big-endian numbers and protobuf fields.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <protozero/byteswap.hpp>
#include <protozero/pbf_reader.hpp>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::hbase {

template <class Number>
Number byte_swapped(Number number) {
    auto bits = static_cast<std::make_unsigned_t<Number>>(number);
    if constexpr (sizeof bits == 2) {
        bits = __builtin_bswap16(bits);
    } else if constexpr (sizeof bits > 2) {
        protozero::byteswap_inplace(&bits);
    }
    return static_cast<Number>(bits);
}

template <class Number>
Number read_big_endian(checked_reader& in) {
    return byte_swapped(load<Number>(in.take(sizeof(Number)).data()));
}

/// Returns the end.
template <class Number>
char* store_big_endian(char* to, Number number) {
    store(to, byte_swapped(number));
    return to + sizeof number;
}

template <class Number>
void append_big_endian(std::string& to, Number number) {
    append_fixed(to, byte_swapped(number));
}

/// Marks a protobuf message that is stored in a cell or a znode.
inline constexpr std::string_view protobuf_magic = "PBUF";

// Case labels for `pbf_reader::tag_and_type`, so that a field of the wrong type is skipped.
constexpr std::uint32_t varint_field(std::uint32_t number) {
    return protozero::tag_and_type(number, protozero::pbf_wire_type::varint);
}

constexpr std::uint32_t sized_field(std::uint32_t number) {
    return protozero::tag_and_type(number, protozero::pbf_wire_type::length_delimited);
}

/// The bytes of one field. Empty if the message lacks it.
inline std::string_view find_bytes(std::string_view message, std::uint32_t number) {
    protozero::pbf_reader in(message);
    return in.next(number, protozero::pbf_wire_type::length_delimited) ? in.get_view()
                                                                       : std::string_view();
}

/// The value of one field. Zero if the message lacks it.
inline std::uint64_t find_number(std::string_view message, std::uint32_t number) {
    protozero::pbf_reader in(message);
    return in.next(number, protozero::pbf_wire_type::varint) ? in.get_uint64() : 0;
}

/// Runs a decoder, and reports malformed protobuf as an `error` like any other bad input.
template <class Decoder>
auto decoding(Decoder&& decode) {
    try {
        return std::forward<Decoder>(decode)();
    } catch (const protozero::exception&) {
        checked_reader::throw_malformed();
    }
}

/// For generated messages. Throws `error` (invalid_argument) if the bytes are malformed.
template <class Message>
Message parse_message(std::string_view bytes) {
    Message message;
    if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
        checked_reader::throw_malformed();
    }
    return message;
}

} // namespace troupe::hbase
