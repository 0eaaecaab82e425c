// The binary protocol's writes, into room that has been made for them. The library checks for room
// at each of a cell's dozen parts, which costs a scan more than reading the rows does.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include <thrift/protocol/TProtocol.h>

#include "protocol/hbase/wire.hpp"

namespace troupe::thrift {

/// Stands in for a `binary_protocol`, and so has the library's names.
struct unchecked_output {
    char* next;

    void writeStructBegin(const char* /*name*/) {}
    void writeStructEnd() {}

    void writeFieldBegin(const char* /*name*/, apache::thrift::protocol::TType type,
                         std::int16_t number) {
        writeByte(type);
        next = hbase::store_big_endian(next, number);
    }

    void writeFieldStop() {
        writeByte(apache::thrift::protocol::T_STOP);
    }

    void writeByte(std::int8_t byte) {
        *next++ = static_cast<char>(byte);
    }

    void writeI64(std::int64_t number) {
        next = hbase::store_big_endian(next, number);
    }

    void write_size(std::size_t size) {
        next = hbase::store_big_endian(next, static_cast<std::uint32_t>(size));
    }

    /// Families and qualifiers are mostly too short to be worth a call.
    void append(std::string_view bytes) {
        const std::size_t size = bytes.size();
        if (size == 1) {
            *next = bytes.front();
        } else if (size >= 4 && size <= 8) {
            std::memcpy(next, bytes.data(), 4);
            std::memcpy(next + size - 4, bytes.data() + size - 4, 4);
        } else {
            bytes.copy(next, size);
        }
        next += size;
    }
};

} // namespace troupe::thrift
