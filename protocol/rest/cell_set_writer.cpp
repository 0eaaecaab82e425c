#include "protocol/rest/cell_set_writer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "protocol/hbase/wire.hpp"
#include "protocol/rest/base64.hpp"
#include "protocol/rest/values.hpp"

namespace troupe::rest {

namespace {

/// Base64 and numbers need no escapes, so a cell set is these pieces with values between them.
struct json_syntax {
    static constexpr std::string_view start = R"({"Row":[)";
    static constexpr std::string_view between = ",";
    static constexpr std::string_view before_key = R"({"key":")";
    static constexpr std::string_view after_key = R"(","Cell":[)";
    static constexpr std::string_view before_column = R"({"column":")";
    static constexpr std::string_view before_stamp = R"(","timestamp":)";
    static constexpr std::string_view before_value = R"(,"$":")";
    static constexpr std::string_view after_value = R"("})";
    static constexpr std::string_view after_row = "]}";
    static constexpr std::string_view end = "]}";
};

struct xml_syntax {
    static constexpr std::string_view start =
        R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?><CellSet>)";
    static constexpr std::string_view between{};
    static constexpr std::string_view before_key = R"(<Row key=")";
    static constexpr std::string_view after_key = R"(">)";
    static constexpr std::string_view before_column = R"(<Cell column=")";
    static constexpr std::string_view before_stamp = R"(" timestamp=")";
    static constexpr std::string_view before_value = R"(">)";
    static constexpr std::string_view after_value = "</Cell>";
    static constexpr std::string_view after_row = "</Row>";
    static constexpr std::string_view end = "</CellSet>";
};

constexpr std::size_t max_stamp_digits = 20;
/// More than the pieces around a key or a cell take, with a stamp.
constexpr std::size_t max_markup = 80;
constexpr std::size_t max_frame_size = 0xffff;

char* put(char* to, std::string_view text) {
    return std::ranges::copy(text, to).out;
}

std::size_t varint_size(std::uint64_t number) {
    return (std::bit_width(number | 1) + 6) / 7;
}

/// Of a protobuf field whose contents have this size.
std::size_t field_size(std::size_t contents) {
    return 1 + varint_size(contents) + contents;
}

char* start_field(char* to, std::uint32_t number, std::size_t contents) {
    *to++ = static_cast<char>(hbase::sized_field(number));
    return store_varint(to, contents);
}

std::size_t column_size(const cell& each) {
    return each.family.size() + 1 + each.qualifier.size();
}

char* put_column(char* to, const cell& each) {
    return put(put(put(to, each.family), ":"), each.qualifier);
}

std::size_t message_size(const cell& each) {
    return field_size(column_size(each)) + 1 + varint_size(raw(each.stamp)) +
           field_size(each.value.size());
}

char* put_message(char* to, const cell& each) {
    to = start_field(to, 2, message_size(each));
    to = put_column(start_field(to, 2, column_size(each)), each);
    *to++ = static_cast<char>(hbase::varint_field(3));
    to = store_varint(to, raw(each.stamp));
    return put(start_field(to, 4, each.value.size()), each.value);
}

} // namespace

cell_set_writer::cell_set_writer(format form, bool framed) : form_(form), framed_(framed) {
    if (form != format::protobuf) {
        bytes_ = form == format::json ? json_syntax::start : xml_syntax::start;
    }
}

std::uint64_t cell_set_writer::add(std::string_view key, cell_span::iterator& cells,
                                   std::uint64_t max_cells) {
    std::uint64_t count = 0;
    while (count < max_cells && cells != cell_span::end()) {
        const std::uint64_t left = max_cells - count;
        count += form_ == format::json  ? add_text<json_syntax>(key, cells, left)
                 : form_ == format::xml ? add_text<xml_syntax>(key, cells, left)
                                        : add_message(key, cells, left);
        empty_ = false;
    }
    return count;
}

void cell_set_writer::add(std::string_view key, cell_span cells) {
    cell_span::iterator first = cells.begin();
    add(key, first, unlimited);
}

void cell_set_writer::finish() {
    if (form_ != format::protobuf) {
        bytes_ += form_ == format::json ? json_syntax::end : xml_syntax::end;
    }
}

void cell_set_writer::reserve(std::size_t packed_bytes) {
    bytes_.reserve(bytes_.size() + (2 * packed_bytes) + (4 * max_markup));
}

std::string cell_set_writer::take() {
    return std::exchange(bytes_, {});
}

template <class Syntax>
std::uint64_t cell_set_writer::add_text(std::string_view key, cell_span::iterator& cells,
                                        std::uint64_t max_cells) {
    std::uint64_t count = 0;
    std::size_t bound = max_markup + base64_size(key.size());
    for (auto ahead = cells; count < max_cells && ahead != cell_span::end(); ++ahead, ++count) {
        bound += max_markup + base64_size(column_size(*ahead)) + base64_size(ahead->value.size());
        column_.resize(std::max(column_.size(), column_size(*ahead)));
    }

    char* to = room(bound);
    if (!empty_) {
        to = put(to, Syntax::between);
    }
    to = put(store_base64(put(to, Syntax::before_key), key), Syntax::after_key);
    for (std::uint64_t index = 0; index < count; ++index, ++cells) {
        if (index > 0) {
            to = put(to, Syntax::between);
        }
        const std::string_view column(column_.data(), put_column(column_.data(), *cells));
        to = put(store_base64(put(to, Syntax::before_column), column), Syntax::before_stamp);
        to = std::to_chars(to, to + max_stamp_digits, raw(cells->stamp)).ptr;
        to = put(store_base64(put(to, Syntax::before_value), cells->value), Syntax::after_value);
    }
    bytes_.resize(put(to, Syntax::after_row) - bytes_.data());
    return count;
}

/// A row that is too large for a frame goes on in the next.
std::uint64_t cell_set_writer::add_message(std::string_view key, cell_span::iterator& cells,
                                           std::uint64_t max_cells) {
    std::uint64_t count = 0;
    std::size_t size = field_size(key.size());
    for (auto ahead = cells; count < max_cells && ahead != cell_span::end(); ++ahead, ++count) {
        const std::size_t larger = size + field_size(message_size(*ahead));
        if (framed_ && field_size(larger) > max_frame_size) {
            break;
        }
        size = larger;
    }
    if (count == 0) {
        refuse(fmt::format("a cell of row {} passes the {} bytes that a message of a protobuf scan "
                           "can hold; use a scanner, JSON or XML",
                           quote(key), max_frame_size));
    }

    if (framed_) {
        hbase::append_big_endian(bytes_, static_cast<std::uint16_t>(field_size(size)));
    }
    char* to = start_field(room(field_size(size)), 1, size);
    to = put(start_field(to, 1, key.size()), key);
    for (std::uint64_t index = 0; index < count; ++index, ++cells) {
        to = put_message(to, *cells);
    }
    return count;
}

char* cell_set_writer::room(std::size_t size) {
    bytes_.resize(bytes_.size() + size);
    return bytes_.data() + bytes_.size() - size;
}

} // namespace troupe::rest
