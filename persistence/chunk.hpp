// The memory that memstores and blocks are made of. All but the smallest and the largest chunks
// come from one pool of huge pages: what a flushed memstore frees, the next block takes without a
// page fault, whatever its size or thread, and a random read seldom misses the TLB.
#pragma once

#include <cstddef>
#include <memory>

namespace troupe {

/// The default block size, and what a large memstore grows by.
inline constexpr std::size_t usual_chunk_size = 64 << 10;

struct chunk_deleter {
    std::size_t size = 0; ///< What the chunk occupies, which may be more than was asked for.
    void operator()(char* bytes) const;
};

using chunk = std::unique_ptr<char[], chunk_deleter>;

/// Uninitialised. Thread-safe.
chunk allocate_chunk(std::size_t size);

/// Call it each second while there are no writes. Once no chunk has been freed for a few calls, it
/// gives the pool's unused memory back to the system.
void trim_chunk_pool();

} // namespace troupe
