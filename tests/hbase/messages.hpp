// HBase's messages as a client writes and reads them, independently of the codecs under test.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/ids.hpp"

namespace troupe::testing {

/// A protobuf message, built or read by field number.
class message {
public:
    message() = default;
    explicit message(std::string_view encoded) : encoded_(encoded) {}

    message& number(std::uint32_t field, std::uint64_t value);
    message& bytes(std::uint32_t field, std::string_view value);

    message& nested(std::uint32_t field, const message& value) {
        return bytes(field, value.encoded_);
    }

    std::vector<std::uint64_t> numbers(std::uint32_t field) const;
    std::vector<message> all(std::uint32_t field) const;

    /// The field's last value. Throws `std::out_of_range` if it has none.
    std::uint64_t number(std::uint32_t field) const;
    message operator[](std::uint32_t field) const;

    const std::string& text() const {
        return encoded_;
    }

private:
    std::string encoded_;
};

std::string big_endian(std::uint64_t number, int size);

/// After its length.
std::string framed(std::string_view bytes);

inline constexpr std::uint8_t put_code = 4;

std::string key_value(std::string_view row, std::string_view family, std::string_view qualifier,
                      std::string_view value, stamp at = latest_stamp, std::uint8_t type = put_code,
                      std::string_view tags = {});

/// Each cell of a block as `row/family:qualifier=value`, followed by any tags.
std::vector<std::string> describe_block(std::string_view block);

enum class mutation_type : std::uint8_t { append, increment, put, remove };

/// With its one cell, of the family `f`, in the message.
message mutation_of(mutation_type type, std::string_view row, std::string_view qualifier,
                    std::string_view value);

/// That `f:qualifier` equals the value.
message condition_of(std::string_view row, std::string_view qualifier, std::string_view value);

message region_named(std::string_view name);
message table_named(std::string_view qualifier);

/// A call's frame, without its length.
std::string call_of(std::uint32_t id, std::string_view method, const message& body,
                    std::string_view block = {});

} // namespace troupe::testing
