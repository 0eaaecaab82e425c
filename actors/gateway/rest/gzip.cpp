#include "actors/gateway/rest/gzip.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include <fmt/core.h>
#include <isa-l/igzip_lib.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"
#include "protocol/rest/values.hpp"

namespace troupe::rest {

namespace {

/// The library only reads its input.
void set_input(auto& stream, std::string_view bytes) {
    stream.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.data()));
    stream.avail_in = static_cast<std::uint32_t>(bytes.size());
}

/// Lets `run` write up to `room` bytes more to `output`, and returns its status.
int write_more(auto& stream, auto run, std::string& output, std::size_t room) {
    stream.next_out = reinterpret_cast<std::uint8_t*>(lengthen(output, room));
    stream.avail_out = static_cast<std::uint32_t>(room);
    const int status = run(&stream);
    output.resize(output.size() - stream.avail_out);
    return status;
}

constexpr std::size_t max_step = 1 << 20;

} // namespace

struct gzip_writer::state {
    isal_zstream stream;
    std::array<std::uint8_t, ISAL_DEF_LVL1_SMALL> workspace;
};

gzip_writer::gzip_writer() : state_(std::make_unique_for_overwrite<state>()) {
    isal_zstream& stream = state_->stream;
    isal_deflate_init(&stream);
    stream.gzip_flag = IGZIP_GZIP;
    stream.level = 1;
    stream.level_buf = state_->workspace.data();
    stream.level_buf_size = ISAL_DEF_LVL1_SMALL;
}

gzip_writer::~gzip_writer() = default;

std::string gzip_writer::compress(std::string_view piece, bool is_last) {
    isal_zstream& stream = state_->stream;
    std::string output;
    do {
        const std::string_view step = piece.substr(0, max_step);
        piece.remove_prefix(step.size());
        set_input(stream, step);
        stream.end_of_stream = is_last && piece.empty() ? 1 : 0;
        stream.flush = stream.end_of_stream != 0 ? NO_FLUSH : SYNC_FLUSH;
        do {
            ensure(write_more(stream, isal_deflate, output, step.size() + 512) == COMP_OK,
                   "the compressor's settings are valid");
        } while (stream.avail_out == 0);
    } while (!piece.empty());
    return output;
}

std::string gunzip(std::string_view compressed, std::size_t max_size) {
    const auto stream = std::make_unique_for_overwrite<inflate_state>();
    isal_inflate_init(stream.get());
    set_input(*stream, compressed);
    stream->crc_flag = ISAL_GZIP;

    std::string output;
    const std::size_t room = std::min((4 * compressed.size()) + 512, max_step);
    while (true) {
        const int status = write_more(*stream, isal_inflate, output, room);
        if (output.size() > max_size) {
            throw error(error_code::too_large,
                        fmt::format("once decompressed, the body passes the limit of {} bytes; "
                                    "divide the request",
                                    max_size));
        }
        const bool member_ended = stream->block_state == ISAL_BLOCK_FINISH;
        if (status != ISAL_DECOMP_OK || (!member_ended && stream->avail_out > 0)) {
            refuse("the body is not whole, undamaged gzip, as its Content-Encoding says");
        }
        if (member_ended && stream->avail_in == 0) {
            return output;
        }
        if (member_ended) {
            isal_inflate_reset(stream.get());
            stream->crc_flag = ISAL_GZIP;
        }
    }
}

} // namespace troupe::rest
