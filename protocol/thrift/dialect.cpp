#include "protocol/thrift/dialect.hpp"

#include "protocol/model/error.hpp"

namespace troupe::thrift {

namespace {

constexpr char binary_mark = '\x80';
constexpr char compact_mark = '\x82';

encoding encoding_marked(char mark) {
    return mark == compact_mark ? encoding::compact : encoding::binary;
}

bool is_mark(char byte) {
    return byte == binary_mark || byte == compact_mark;
}

} // namespace

std::optional<dialect> detect_dialect(std::string_view first_bytes) {
    if (first_bytes.size() <= frame_header_size) {
        return std::nullopt;
    }
    if (is_mark(first_bytes.front())) {
        return dialect{encoding_marked(first_bytes.front()), false};
    }
    // The binary protocol's older form has no mark, and starts with the size of the method's name.
    const char after_size = first_bytes[frame_header_size];
    if (is_mark(after_size) || after_size == '\0') {
        return dialect{encoding_marked(after_size), true};
    }
    if (first_bytes.starts_with(std::string_view("\0\0\0", 3))) {
        return dialect{encoding::binary, false};
    }
    throw error(error_code::unsupported,
                "this is neither Thrift's binary nor its compact protocol over a plain socket");
}

} // namespace troupe::thrift
