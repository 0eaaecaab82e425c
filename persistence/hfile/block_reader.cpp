#include "persistence/hfile/block_reader.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <isa-l/crc.h>

#include "persistence/hfile/format.hpp"

namespace troupe::hfile {

namespace {

constexpr std::size_t header_size = 33;
constexpr std::size_t most_read_ahead = 4 << 20;

enum checksum_type : std::uint8_t { no_checksum, crc32, crc32c };

std::uint32_t checksum_of(std::uint8_t type, std::string_view bytes) {
    // The library only reads them.
    auto* start = reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data()));
    return type == crc32 ? crc32_gzip_refl(0, start, bytes.size())
                         : ~crc32_iscsi(start, static_cast<int>(bytes.size()), ~0U);
}

} // namespace

std::string_view block_reader::seek(std::uint64_t offset) {
    checked_reader in(bytes_at(offset, header_size));
    offset_ = offset;
    const std::string_view type = in.take(8);
    header_.whole_size = header_size + read_number<std::uint32_t>(in);
    header_.expanded_size = read_number<std::uint32_t>(in);
    in.take(sizeof(std::uint64_t)); // The offset of the last block of this type.
    header_.checksum_type = in.byte();
    header_.bytes_per_checksum = read_number<std::uint32_t>(in);
    header_.checked_size = read_number<std::uint32_t>(in);
    if (header_.checked_size < header_size || header_.checked_size > header_.whole_size ||
        header_.checksum_type > crc32c) {
        throw_corrupt(fmt::format("the block at byte {} has a bad header", offset));
    }
    return type;
}

std::string_view block_reader::contents() {
    if (std::max(header_.whole_size, header_.expanded_size) > max_block_size) {
        throw error(error_code::too_large,
                    fmt::format("the block at byte {} passes the limit of {} MiB", offset_,
                                max_block_size >> 20));
    }
    const std::string_view block = bytes_at(offset_, header_.whole_size);
    verify(block);
    const std::string_view stored = block.substr(header_size, header_.checked_size - header_size);
    if (!decompressor_.is_needed()) {
        return stored;
    }
    expanded_.resize(header_.expanded_size);
    decompressor_.expand(stored, expanded_);
    return expanded_;
}

void block_reader::verify(std::string_view block) const {
    if (header_.checksum_type == no_checksum) {
        return;
    }
    checked_reader sums(block.substr(header_.checked_size));
    for (std::string_view rest = block.substr(0, header_.checked_size); !rest.empty();) {
        const std::string_view part = rest.substr(0, header_.bytes_per_checksum);
        if (part.empty() ||
            checksum_of(header_.checksum_type, part) != read_number<std::uint32_t>(sums)) {
            throw_corrupt(fmt::format("the block at byte {} fails its checksum", offset_));
        }
        rest.remove_prefix(part.size());
    }
}

/// Reads grow as they go on, since each may be a round trip to another machine.
std::string_view block_reader::bytes_at(std::uint64_t offset, std::size_t size) {
    if (offset > end_ || size > end_ - offset) {
        throw_corrupt(fmt::format("the block at byte {} runs past the end", offset));
    }
    if (offset < window_start_ || offset + size > window_start_ + window_.size()) {
        window_start_ = offset;
        window_.resize(std::min<std::uint64_t>(std::max(size, read_ahead_), end_ - offset));
        file_.read(offset, window_);
        read_ahead_ = std::min(read_ahead_ * 2, most_read_ahead);
    }
    return std::string_view(window_).substr(offset - window_start_, size);
}

} // namespace troupe::hfile
