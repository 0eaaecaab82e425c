#include "protocol/rest/cell_set_writer.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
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

/// More than the pieces around a key or a cell take, with a stamp.
constexpr std::size_t max_markup = 80;
constexpr std::size_t max_frame_size = 0xffff;

/// Not `ranges::copy`, which g++ 12 compiles to a loop over single bytes.
char* put(char* to, std::string_view text) {
    return std::copy(text.begin(), text.end(), to);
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
    to = put(to, each.family);
    *to++ = ':';
    return put(to, each.qualifier);
}

} // namespace

cell_set_writer::cell_set_writer(format form, bool framed) : form_(form), framed_(framed) {
    if (form != format::protobuf) {
        append(form == format::json ? json_syntax::start : xml_syntax::start);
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
        append(form_ == format::json ? json_syntax::end : xml_syntax::end);
    }
}

void cell_set_writer::reserve(std::size_t packed_bytes, std::size_t most) {
    const std::size_t expected =
        form_ == format::protobuf ? packed_bytes * 5 / 4 : packed_bytes * 2;
    buffer_.resize(std::max(buffer_.size(), std::min(expected + (4 * max_markup), most)));
}

std::string cell_set_writer::take() {
    buffer_.resize(std::exchange(size_, 0));
    return std::exchange(buffer_, {});
}

template <class Syntax>
std::uint64_t cell_set_writer::add_text(std::string_view key, cell_span::iterator& cells,
                                        std::uint64_t max_cells) {
    char* to = room(max_markup + base64_size(key.size()));
    if (!empty_) {
        to = put(to, Syntax::between);
    }
    wrote(put(store_base64(put(to, Syntax::before_key), key), Syntax::after_key));

    std::uint64_t count = 0;
    for (; count < max_cells && cells != cell_span::end(); ++cells, ++count) {
        const std::size_t name_size = column_size(*cells);
        if (column_.size() < name_size) {
            column_.resize(name_size);
        }
        put_column(column_.data(), *cells);
        encode_stamp(cells->stamp);

        to = room(max_markup + base64_size(name_size) + base64_size(cells->value.size()));
        if (count > 0) {
            to = put(to, Syntax::between);
        }
        to = store_base64(put(to, Syntax::before_column), {column_.data(), name_size});
        to = put_stamp(put(to, Syntax::before_stamp));
        wrote(put(store_base64(put(to, Syntax::before_value), cells->value), Syntax::after_value));
    }
    append(Syntax::after_row);
    return count;
}

/// A row that is too large for a frame goes on in the next.
std::uint64_t cell_set_writer::add_message(std::string_view key, cell_span::iterator& cells,
                                           std::uint64_t max_cells) {
    // The row's size comes first but is known last. It mostly takes two bytes.
    const std::size_t frame_head = framed_ ? sizeof(std::uint16_t) : 0;
    const std::size_t start = size_;
    const std::size_t contents = start + frame_head + 3;
    wrote(put(start_field(room(max_markup + key.size()) + contents - start, 1, key.size()), key));

    std::uint64_t count = 0;
    for (; count < max_cells && cells != cell_span::end(); ++cells, ++count) {
        encode_stamp(cells->stamp);
        const std::size_t size =
            field_size(column_size(*cells)) + 1 + stamp_size_ + field_size(cells->value.size());
        if (framed_ && field_size(size_ - contents + field_size(size)) > max_frame_size) {
            break;
        }
        char* to = start_field(room(max_markup + size), 2, size);
        to = put_column(start_field(to, 2, column_size(*cells)), *cells);
        *to++ = static_cast<char>(hbase::varint_field(3));
        wrote(put(start_field(put_stamp(to), 4, cells->value.size()), cells->value));
    }
    if (count == 0) {
        refuse(fmt::format("a cell of row {} passes the {} bytes that a message of a protobuf scan "
                           "can hold; use a scanner, JSON or XML",
                           quote(key), max_frame_size));
    }

    const std::size_t size = size_ - contents;
    size_ = start + frame_head + field_size(size);
    if (size_ - size != contents) {
        std::memmove(&buffer_[size_ - size], &buffer_[contents], size); // Within the last `room`.
    }
    if (framed_) {
        hbase::store_big_endian(&buffer_[start], static_cast<std::uint16_t>(field_size(size)));
    }
    start_field(&buffer_[start + frame_head], 1, size);
    return count;
}

inline char* cell_set_writer::room(std::size_t size) {
    if (buffer_.size() - size_ < size) [[unlikely]] {
        buffer_.resize(size_ + size + (size_ / 4));
    }
    return buffer_.data() + size_;
}

inline void cell_set_writer::wrote(const char* end) {
    size_ = end - buffer_.data();
}

inline void cell_set_writer::append(std::string_view text) {
    wrote(put(room(text.size()), text));
}

inline void cell_set_writer::encode_stamp(stamp at) {
    if (std::exchange(stamp_, at) != at) {
        char* const first = stamp_bytes_.data();
        stamp_size_ = (form_ == format::protobuf
                           ? store_varint(first, raw(at))
                           : std::to_chars(first, first + stamp_bytes_.size(), raw(at)).ptr) -
                      first;
    }
}

/// A copy of fixed size takes no call.
inline char* cell_set_writer::put_stamp(char* to) const {
    std::memcpy(to, stamp_bytes_.data(), stamp_bytes_.size());
    return to + stamp_size_;
}

} // namespace troupe::rest
