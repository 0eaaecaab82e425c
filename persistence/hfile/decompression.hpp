// The compression of an HFile's blocks, as Hadoop's and HBase's codecs frame it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace troupe::hfile {

class decompressor {
public:
    /// Takes the number in a file's trailer. Throws `error` (unsupported), naming the codec.
    explicit decompressor(std::uint64_t codec);
    ~decompressor();

    bool is_needed() const;

    /// Fills `into` exactly, or throws `error` (invalid_argument).
    void expand(std::string_view stored, std::span<char> into);

private:
    enum class codec : std::uint8_t { lzo, gz, none, snappy, lz4, bzip2, zstd, lzma, brotli };

    struct workspace;

    void expand_frames(std::string_view stored, std::span<char> into);
    std::size_t expand_chunk(std::string_view chunk, std::span<char> into);
    std::size_t inflate(std::string_view chunk, std::span<char> into);

    codec codec_;
    std::unique_ptr<workspace> workspace_;
};

} // namespace troupe::hfile
