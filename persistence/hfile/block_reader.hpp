// Walks an HFile's blocks in the order in which they lie, and checks their checksums.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "persistence/files/file_system.hpp"
#include "persistence/hfile/decompression.hpp"

namespace troupe::hfile {

/// Calls throw `error`. What they return lasts until the next.
class block_reader {
public:
    /// The blocks end at `end`. The file must outlive the reader.
    block_reader(const readable_file& file, std::uint64_t end, std::uint64_t codec)
        : file_(file), end_(end), decompressor_(codec) {}

    /// Goes to the block at `offset`, and returns the eight letters that name its type.
    std::string_view seek(std::uint64_t offset);

    /// Of the block that follows the one sought.
    std::uint64_t next_offset() const {
        return offset_ + header_.whole_size;
    }

    /// Of the block sought, checked and expanded.
    std::string_view contents();

private:
    struct header {
        std::size_t whole_size = 0;   ///< With the header and the checksums.
        std::size_t checked_size = 0; ///< With the header.
        std::size_t expanded_size = 0;
        std::uint8_t checksum_type = 0;
        std::size_t bytes_per_checksum = 0;
    };

    std::string_view bytes_at(std::uint64_t offset, std::size_t size);
    void verify(std::string_view block) const;

    const readable_file& file_;
    std::uint64_t end_;
    decompressor decompressor_;

    std::uint64_t offset_ = 0;
    header header_;
    std::string window_; ///< Of the file, from `window_start_`.
    std::uint64_t window_start_ = 0;
    std::size_t read_ahead_ = 128 << 10;
    std::string expanded_;
};

} // namespace troupe::hfile
