#include "persistence/hfile/decompression.hpp"

#include <array>

#include <fmt/core.h>
#include <isa-l/igzip_lib.h>
#include <lz4.h>
#include <snappy.h>
#include <zstd.h>

#include "persistence/hfile/format.hpp"
#include "protocol/model/owned.hpp"

namespace troupe::hfile {

namespace {

[[noreturn]] void throw_undecodable() {
    throw_corrupt("a block does not decompress to its stated size");
}

} // namespace

struct decompressor::workspace {
    inflate_state gzip;
    owned<ZSTD_DCtx, ZSTD_freeDCtx> zstd;
};

decompressor::decompressor(std::uint64_t codec)
    : codec_(static_cast<enum codec>(codec)),
      workspace_(std::make_unique_for_overwrite<workspace>()) {
    constexpr std::array<std::string_view, 9> lacking{"LZO",   "", "",     "",      "",
                                                      "BZIP2", "", "LZMA", "BROTLI"};
    if (codec >= lacking.size() || !lacking[codec].empty()) {
        throw_unsupported(fmt::format("its compression is {}; write it with NONE, GZ, SNAPPY, LZ4 "
                                      "or ZSTD",
                                      codec < lacking.size() ? lacking[codec] : "unknown"));
    }
    if (codec_ == codec::zstd) {
        workspace_->zstd.reset(ZSTD_createDCtx());
    }
}

decompressor::~decompressor() = default;

bool decompressor::is_needed() const {
    return codec_ != codec::none;
}

void decompressor::expand(std::string_view stored, std::span<char> into) {
    // Hadoop's own Zstandard codec adds no framing, and HBase's does. The magic number is too
    // large to be a frame's size.
    const bool is_bare =
        codec_ == codec::gz || (codec_ == codec::zstd && stored.starts_with("\x28\xb5\x2f\xfd"));
    if (!is_bare) {
        expand_frames(stored, into);
    } else if (!into.empty() && expand_chunk(stored, into) != into.size()) {
        throw_undecodable();
    }
}

/// A frame is its expanded size and then chunks, each after its stored size.
void decompressor::expand_frames(std::string_view stored, std::span<char> into) {
    for (checked_reader in(stored); !into.empty();) {
        const std::size_t size = read_number<std::uint32_t>(in);
        if (size > into.size()) {
            throw_undecodable();
        }
        for (std::span<char> frame = into.first(size); !frame.empty();) {
            frame = frame.subspan(expand_chunk(in.take(read_number<std::uint32_t>(in)), frame));
        }
        into = into.subspan(size);
    }
}

std::size_t decompressor::expand_chunk(std::string_view chunk, std::span<char> into) {
    std::size_t size = 0;
    if (codec_ == codec::gz) {
        size = inflate(chunk, into);
    } else if (codec_ == codec::snappy) {
        if (!snappy::GetUncompressedLength(chunk.data(), chunk.size(), &size) ||
            size > into.size() || !snappy::RawUncompress(chunk.data(), chunk.size(), into.data())) {
            throw_undecodable();
        }
    } else if (codec_ == codec::lz4) {
        const int made =
            LZ4_decompress_safe(chunk.data(), into.data(), static_cast<int>(chunk.size()),
                                static_cast<int>(into.size()));
        if (made < 0) {
            throw_undecodable();
        }
        size = made;
    } else {
        size = ZSTD_decompressDCtx(workspace_->zstd.get(), into.data(), into.size(), chunk.data(),
                                   chunk.size());
        if (ZSTD_isError(size) != 0) {
            throw_corrupt(fmt::format("a block does not decompress: {}", ZSTD_getErrorName(size)));
        }
    }
    return size;
}

std::size_t decompressor::inflate(std::string_view chunk, std::span<char> into) {
    inflate_state& stream = workspace_->gzip;
    isal_inflate_init(&stream);
    stream.crc_flag = ISAL_GZIP;
    // The library only reads its input.
    stream.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(chunk.data()));
    stream.avail_in = static_cast<std::uint32_t>(chunk.size());
    stream.next_out = reinterpret_cast<std::uint8_t*>(into.data());
    stream.avail_out = static_cast<std::uint32_t>(into.size());
    if (isal_inflate_stateless(&stream) != ISAL_DECOMP_OK) {
        throw_undecodable();
    }
    return into.size() - stream.avail_out;
}

} // namespace troupe::hfile
