#include "protocol/hbase/rpc.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <protozero/pbf_writer.hpp>

#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {
namespace {

constexpr char simple_authentication = 80;
constexpr char kerberos_authentication = 81;
constexpr char token_authentication = 82;

bool is_at_least(std::string_view version, std::pair<int, int> least) {
    std::pair<int, int> given;
    const char* dot = std::from_chars(version.begin(), version.end(), given.first).ptr;
    if (dot != version.end()) {
        std::from_chars(dot + 1, version.end(), given.second);
    }
    return given >= least;
}

void check_cell_block_format(std::string_view codec, std::string_view compressor) {
    if (codec != "org.apache.hadoop.hbase.codec.KeyValueCodec" &&
        codec != "org.apache.hadoop.hbase.codec.KeyValueCodecWithTags") {
        throw error(error_code::unsupported, "the cell codec " + quote(codec) +
                                                 " is not supported; unset hbase.client.rpc.codec");
    }
    if (!compressor.empty()) {
        throw error(error_code::unsupported,
                    "the compressor " + quote(compressor) +
                        " is not supported; unset hbase.client.rpc.compressor");
    }
}

/// Returns whether a message follows.
bool decode_call_header(std::string_view header, call& decoded) {
    bool has_message = false;
    for (protozero::pbf_reader in(header); in.next();) {
        switch (in.tag_and_type()) {
        case varint_field(1):
            decoded.id = in.get_uint32();
            break;
        case sized_field(3):
            decoded.method = in.get_view();
            break;
        case varint_field(4):
            has_message = in.get_uint32() != 0;
            break;
        case varint_field(7):
            decoded.timeout = std::chrono::milliseconds(in.get_uint32());
            break;
        default:
            in.skip();
        }
    }
    return has_message;
}

} // namespace

preamble decode_preamble(std::string_view bytes) {
    if (bytes == "Regist") {
        return preamble::registry;
    }
    if (bytes == "Securi") {
        return preamble::security;
    }
    if (!bytes.starts_with(std::string_view("HBas\0", 5))) {
        throw error(error_code::invalid_argument,
                    "this port speaks version 0 of HBase's RPC without TLS, but the client sent " +
                        quote(bytes));
    }
    switch (bytes.back()) {
    case simple_authentication:
        return preamble::simple;
    case kerberos_authentication:
        return preamble::kerberos;
    case token_authentication:
        return preamble::token;
    default:
        return preamble::other_sasl;
    }
}

connection_header decode_connection_header(std::string_view frame) {
    return decoding([frame] {
        connection_header header{.user = std::string(find_bytes(find_bytes(frame, 1), 1)),
                                 .service = std::string(find_bytes(frame, 2)),
                                 .cipher = std::string(find_bytes(frame, 6))};
        if (const std::string_view codec = find_bytes(frame, 3); !codec.empty()) {
            check_cell_block_format(codec, find_bytes(frame, 4));
            header.cell_blocks = true;
            header.tags = codec.ends_with("WithTags");
            header.cell_blocks_in_gets = is_at_least(find_bytes(find_bytes(frame, 5), 1), {1, 3});
        }
        return header;
    });
}

call decode_call(std::string_view frame) {
    return decoding([frame] {
        call decoded;
        checked_reader in(frame);
        if (decode_call_header(in.sized(), decoded)) {
            // Python's hbase-driver overstates any size above 127, and HBase reads what there is.
            const std::uint64_t stated = in.varint();
            decoded.message = in.take(std::min<std::uint64_t>(stated, in.rest().size()));
        }
        decoded.cell_block = in.rest();
        return decoded;
    });
}

call_id peek_call_id(std::string_view partial_frame) {
    call decoded;
    const auto header = attempt([&] {
        return decoding(
            [&] { return decode_call_header(checked_reader(partial_frame).sized(), decoded); });
    });
    return header.ok() ? decoded.id : no_call;
}

char* write_response(std::string& output, call_id id, std::string_view message,
                     std::size_t cell_block_size) {
    // Laid out by hand, since this runs for every call. Each length here fits in one byte.
    std::array<char, 40> head{};
    char* const header = head.data() + frame_length_size + 1;
    char* end = store_varint(store_varint(header, varint_field(1)), id);
    if (cell_block_size > 0) {
        char* const block_meta = store_varint(end, sized_field(3)) + 1;
        end = store_varint(store_varint(block_meta, varint_field(1)), cell_block_size);
        block_meta[-1] = static_cast<char>(end - block_meta);
    }
    header[-1] = static_cast<char>(end - header);
    end = store_varint(end, message.size());

    const std::size_t head_size = end - head.data();
    const std::size_t size = head_size + message.size() + cell_block_size;
    store_big_endian<std::uint32_t>(head.data(), size - frame_length_size);
    char* const to = std::copy(head.data(), end, lengthen(output, size));
    return std::copy(message.begin(), message.end(), to);
}

void write_exception(std::string& output, call_id id, const java_exception& failure) {
    std::string header;
    {
        protozero::pbf_writer out(header);
        out.add_uint32(1, id);
        protozero::pbf_writer exception(out, 2);
        exception.add_string(1, failure.class_name());
        exception.add_string(2, failure.what());
        exception.add_bool(5, !failure.retriable());
    }
    std::string frame;
    append_sized(frame, header);
    append_big_endian<std::uint32_t>(output, frame.size());
    output += frame;
}

} // namespace troupe::hbase
