// Forges a segment: whatever has been done to its bytes, its checksums hold again.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "persistence/archive/object_store.hpp"
#include "persistence/files/checksum.hpp"
#include "persistence/segment/segment_index.hpp"

namespace troupe {

/// Throws `error` if the file has no index that can be read.
inline std::string resealed_segment(std::string file) {
    // The index's size and checksum, the version and the magic.
    constexpr std::size_t footer_size = 24;
    file.resize(std::max(file.size(), footer_size));
    const std::size_t footer_at = file.size() - footer_size;
    const std::size_t index_size = std::min(load<std::uint64_t>(&file[footer_at]), footer_at);
    store(&file[footer_at + sizeof(std::uint64_t)],
          checksum({&file[footer_at - index_size], index_size}, 0));

    segment_index index = segment_index::read(memory_file(file), "the segment");
    file.resize(footer_at - index_size);
    for (block_entry& entry : index.blocks) {
        const std::size_t start = std::min(entry.offset, file.size());
        entry.checksum =
            checksum(std::string_view(file).substr(start, entry.stored_size), entry.offset);
    }
    return file + index.encode();
}

} // namespace troupe
