#include "persistence/hfile/cell_decoder.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "persistence/hfile/format.hpp"

namespace troupe::hfile {

namespace {

// A key is its *names* (a sized row, a sized family and the qualifier), a stamp and a type.
constexpr std::size_t row_size_size = 2;
constexpr std::size_t stamp_and_type_size = 9;

std::size_t size_of_names(std::size_t key_size) {
    if (key_size < stamp_and_type_size) {
        throw_corrupt("a cell's key is too short");
    }
    return key_size - stamp_and_type_size;
}

std::string_view take_sized_family(checked_reader& in) {
    const std::string_view start = in.rest();
    return start.substr(0, 1 + in.take(in.byte()).size());
}

/// Hadoop's variable-length number: a small one is its own first byte, which otherwise counts more.
void skip_write_number(checked_reader& in) {
    if (const auto first = static_cast<std::int8_t>(in.byte()); first < -112) {
        in.take(first < -120 ? -120 - first : -112 - first);
    }
}

} // namespace

std::string_view row_of_key(std::string_view key) {
    checked_reader in(key);
    return in.take(read_number<std::uint16_t>(in));
}

void cell_decoder::start_block(std::string_view contents, bool is_encoded) {
    in_ = checked_reader(contents);
    encoding_ = is_encoded ? encoding{read_number<std::uint16_t>(in_)} : encoding::none;
    tags_.start_block();
    current_ = {};
    key_.clear();
    sized_family_ = {};
    key_size_ = value_size_ = 0;
    switch (encoding_) {
    case encoding::none:
        break;
    case encoding::prefix:
    case encoding::diff:
    case encoding::fast_diff:
        in_.take(sizeof(std::uint32_t)); // The size that the cells would have with no encoding.
        if (encoding_ == encoding::diff) {
            sized_family_ = take_sized_family(in_);
        }
        break;
    case encoding::row_index: {
        // Plain cells, the offsets of their rows, and last the size of the cells.
        checked_reader end = in_;
        end.take(end.rest().size() - sizeof(std::uint32_t));
        in_ = checked_reader(in_.take(read_number<std::uint32_t>(end)));
        break;
    }
    default:
        throw_unsupported(fmt::format("its data block encoding has the number {}; write it with "
                                      "NONE, PREFIX, DIFF, FAST_DIFF or ROW_INDEX_V1",
                                      raw(encoding_)));
    }
}

const keyed_cell& cell_decoder::next() {
    switch (encoding_) {
    case encoding::prefix:
        read_prefix();
        break;
    case encoding::diff:
        read_diff();
        break;
    case encoding::fast_diff:
        read_fast_diff();
        break;
    default:
        read_plain();
    }
    read_suffix(encoding_ != encoding::none && encoding_ != encoding::row_index);
    return current_;
}

void cell_decoder::read_plain() {
    const std::size_t key_size = read_number<std::uint32_t>(in_);
    const std::size_t value_size = read_number<std::uint32_t>(in_);
    take_key(in_.take(key_size));
    current_.cell.value = in_.take(value_size);
}

void cell_decoder::read_prefix() {
    const std::size_t own = in_.varint();
    const std::size_t value_size = in_.varint();
    const std::size_t shared = in_.varint();
    if (shared > key_.size()) {
        throw_corrupt("a cell shares more than there is of the key before it");
    }
    key_.resize(shared);
    key_.append(in_.take(own));
    take_key(key_);
    current_.cell.value = in_.take(value_size);
}

void cell_decoder::read_diff() {
    constexpr std::uint8_t same_key_size = 0x01;
    constexpr std::uint8_t same_value_size = 0x02;
    constexpr std::uint8_t same_type = 0x04;
    constexpr std::uint8_t stamp_is_difference = 0x08;
    constexpr std::uint8_t stamp_is_negated = 0x80;

    const std::uint8_t flags = in_.byte();
    key_size_ = (flags & same_key_size) != 0 ? key_size_ : in_.varint();
    value_size_ = (flags & same_value_size) != 0 ? value_size_ : in_.varint();
    read_names_over_last();

    std::uint64_t number = 0; // Low byte first.
    const std::string_view stated = in_.take(1 + ((flags >> 4) & 0x07));
    stated.copy(reinterpret_cast<char*>(&number), stated.size());
    number = (flags & stamp_is_negated) != 0 ? -number : number;
    if ((flags & stamp_is_difference) != 0) {
        number = static_cast<std::uint64_t>(current_.cell.stamp) - number;
    }
    current_.cell.stamp = static_cast<stamp>(number);
    if ((flags & same_type) == 0) {
        take_type(in_.byte());
    }
    current_.cell.value = in_.take(value_size_);
}

void cell_decoder::read_fast_diff() {
    constexpr std::uint8_t shared_stamp_bytes = 0x07;
    constexpr std::uint8_t same_key_size = 0x08;
    constexpr std::uint8_t same_value_size = 0x10;
    constexpr std::uint8_t same_type = 0x20;
    constexpr std::uint8_t same_value = 0x40;

    const std::uint8_t flags = in_.byte();
    key_size_ = (flags & same_key_size) != 0 ? key_size_ : in_.varint();
    value_size_ = (flags & same_value_size) != 0 ? value_size_ : in_.varint();
    if (key_.empty()) {
        // Only the first key names the family.
        checked_reader first = in_;
        first.varint();
        first.take(read_number<std::uint16_t>(first));
        sized_family_ = take_sized_family(first);
        in_.varint();
        key_ = in_.take(size_of_names(key_size_));
        take_names(key_);
    } else {
        read_names_over_last();
    }

    auto bytes = boost::endian::native_to_big(raw(current_.cell.stamp));
    const std::size_t shared = flags & shared_stamp_bytes;
    const std::string_view stated = in_.take(sizeof bytes - shared);
    stated.copy(reinterpret_cast<char*>(&bytes) + shared, stated.size());
    current_.cell.stamp = stamp{boost::endian::big_to_native(bytes)};
    if ((flags & same_type) == 0) {
        take_type(in_.byte());
    }
    if ((flags & same_value) == 0) {
        current_.cell.value = in_.take(value_size_);
    }
}

/// The names start with some bytes of the last cell's. A new row is not followed by the family.
void cell_decoder::read_names_over_last() {
    const std::size_t shared = in_.varint();
    if (shared > key_.size()) {
        throw_corrupt("a cell shares more than there is of the key before it");
    }
    const auto fill_to = [this](std::size_t size) {
        if (size < key_.size()) {
            throw_corrupt("a cell's key is too short");
        }
        key_.append(in_.take(size - key_.size()));
    };
    key_.resize(shared);
    if (shared < row_size_size + current_.row.size()) {
        fill_to(std::max(shared, row_size_size));
        checked_reader start(key_);
        fill_to(row_size_size + read_number<std::uint16_t>(start));
        key_.append(sized_family_);
    }
    fill_to(size_of_names(key_size_));
    take_names(key_);
}

void cell_decoder::read_suffix(bool in_delta_block) {
    current_.cell.time_to_live = cell::forever;
    if (layout_.has_tags) {
        const std::size_t size = in_delta_block ? in_.varint() : read_number<std::uint16_t>(in_);
        if (size != 0) {
            tags_.read(in_, size, in_delta_block && layout_.compresses_tags, current_.cell);
        }
    }
    if (layout_.has_write_numbers) {
        skip_write_number(in_);
    }
}

void cell_decoder::take_key(std::string_view key) {
    checked_reader in(key);
    take_names(in.take(size_of_names(key.size())));
    current_.cell.stamp = stamp{read_number<std::int64_t>(in)};
    take_type(in.byte());
}

void cell_decoder::take_names(std::string_view names) {
    checked_reader in(names);
    current_.row = in.take(read_number<std::uint16_t>(in));
    current_.cell.family = in.take(in.byte());
    current_.cell.qualifier = in.rest();
}

void cell_decoder::take_type(std::uint8_t code) {
    switch (code) {
    case 4:
        current_.cell.type = cell_type::put;
        break;
    case 8:
        current_.cell.type = cell_type::delete_version;
        break;
    case 10:
        current_.cell.type = cell_type::delete_family_version;
        break;
    case 12:
        current_.cell.type = cell_type::delete_column;
        break;
    case 14:
        current_.cell.type = cell_type::delete_family;
        break;
    default:
        throw_corrupt(fmt::format("a cell has the unknown type {}", code));
    }
}

} // namespace troupe::hfile
