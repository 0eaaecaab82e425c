#include "tests/hbase/messages.hpp"

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "protocol/model/bytes.hpp"

namespace troupe::testing {
namespace {

std::size_t take_length(checked_reader& in, int size) {
    std::size_t length = 0;
    for (; size > 0; --size) {
        length = (length << 8) + in.byte();
    }
    return length;
}

} // namespace

message& message::number(std::uint32_t field, std::uint64_t value) {
    protozero::pbf_writer(encoded_).add_uint64(field, value);
    return *this;
}

message& message::bytes(std::uint32_t field, std::string_view value) {
    protozero::pbf_writer(encoded_).add_bytes(field, value);
    return *this;
}

std::vector<std::uint64_t> message::numbers(std::uint32_t field) const {
    std::vector<std::uint64_t> found;
    for (protozero::pbf_reader in(encoded_); in.next(field);) {
        found.push_back(in.get_uint64());
    }
    return found;
}

std::vector<message> message::all(std::uint32_t field) const {
    std::vector<message> found;
    for (protozero::pbf_reader in(encoded_); in.next(field);) {
        found.emplace_back(in.get_view());
    }
    return found;
}

std::uint64_t message::number(std::uint32_t field) const {
    const auto found = numbers(field);
    return found.at(found.size() - 1);
}

message message::operator[](std::uint32_t field) const {
    const auto found = all(field);
    return found.at(found.size() - 1);
}

std::string big_endian(std::uint64_t number, int size) {
    return encode_counter(static_cast<std::int64_t>(number)).substr(8 - size);
}

std::string framed(std::string_view bytes) {
    return big_endian(bytes.size(), 4).append(bytes);
}

std::string key_value(std::string_view row, std::string_view family, std::string_view qualifier,
                      std::string_view value, stamp at, std::uint8_t type, std::string_view tags) {
    const std::string key = big_endian(row.size(), 2).append(row) +
                            big_endian(family.size(), 1).append(family).append(qualifier) +
                            big_endian(raw(at), 8) + big_endian(type, 1);
    std::string whole = big_endian(key.size(), 4) + big_endian(value.size(), 4) + key;
    whole += value;
    if (!tags.empty()) {
        whole += big_endian(tags.size(), 2).append(tags);
    }
    return framed(whole);
}

std::vector<std::string> describe_block(std::string_view block) {
    std::vector<std::string> cells;
    for (checked_reader in(block); !in.rest().empty();) {
        checked_reader whole(in.take(take_length(in, 4)));
        const std::size_t key_size = take_length(whole, 4);
        const std::size_t value_size = take_length(whole, 4);
        checked_reader key(whole.take(key_size));
        std::string& described = cells.emplace_back(key.take(take_length(key, 2)));
        described.append("/").append(key.take(key.byte()));
        described.append(":").append(key.take(key.rest().size() - 9));
        described.append("=").append(whole.take(value_size)).append(whole.rest());
    }
    return cells;
}

message mutation_of(mutation_type type, std::string_view row, std::string_view qualifier,
                    std::string_view value) {
    const message column =
        message().bytes(1, "f").nested(2, message().bytes(1, qualifier).bytes(2, value));
    return message().bytes(1, row).number(2, raw(type)).nested(3, column);
}

message condition_of(std::string_view row, std::string_view qualifier, std::string_view value) {
    const message comparator = message()
                                   .bytes(1, "org.apache.hadoop.hbase.filter.BinaryComparator")
                                   .nested(2, message().nested(1, message().bytes(1, value)));
    return message()
        .bytes(1, row)
        .bytes(2, "f")
        .bytes(3, qualifier)
        .number(4, 2)
        .nested(5, comparator);
}

message region_named(std::string_view name) {
    return message().number(1, 1).bytes(2, name);
}

message table_named(std::string_view qualifier) {
    return message().bytes(1, "default").bytes(2, qualifier);
}

std::string call_of(std::uint32_t id, std::string_view method, const message& body,
                    std::string_view block) {
    message header = message().number(1, id).bytes(3, method).number(4, 1);
    if (!block.empty()) {
        header.nested(5, message().number(1, block.size()));
    }
    std::string frame;
    append_sized(frame, header.text());
    append_sized(frame, body.text());
    return frame.append(block);
}

} // namespace troupe::testing
