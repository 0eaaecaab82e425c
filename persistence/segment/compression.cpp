#include "persistence/segment/compression.hpp"

#include <lz4.h>
#include <zstd.h>

namespace troupe {

std::string_view compress(compression method, std::string_view bytes, std::string& scratch) {
    if (method == compression::none) {
        return bytes;
    }
    scratch.resize(bytes.size() - 1);
    if (method == compression::lz4) {
        const int size =
            LZ4_compress_default(bytes.data(), scratch.data(), static_cast<int>(bytes.size()),
                                 static_cast<int>(scratch.size()));
        return size == 0 ? bytes : std::string_view(scratch).substr(0, size);
    }
    const std::size_t size = ZSTD_compress(scratch.data(), scratch.size(), bytes.data(),
                                           bytes.size(), ZSTD_CLEVEL_DEFAULT);
    return ZSTD_isError(size) != 0 ? bytes : std::string_view(scratch).substr(0, size);
}

bool decompress(compression method, std::string_view bytes, std::span<char> into) {
    if (method == compression::lz4) {
        const int size = static_cast<int>(into.size());
        return LZ4_decompress_safe(bytes.data(), into.data(), static_cast<int>(bytes.size()),
                                   size) == size;
    }
    return ZSTD_decompress(into.data(), into.size(), bytes.data(), bytes.size()) == into.size();
}

} // namespace troupe
