// The memory that memstores and blocks are made of.
#pragma once

#include <cstddef>
#include <memory>

namespace troupe {

/// The default block size, and what a memstore grows by. Chunks of this size come from one pool of
/// huge pages: what a flushed memstore frees, the next block takes without a page fault, and a
/// random read seldom misses the TLB.
inline constexpr std::size_t pooled_chunk_size = 64 << 10;

struct chunk_deleter {
    bool pooled = false;
    void operator()(char* bytes) const;
};

using chunk = std::unique_ptr<char[], chunk_deleter>;

/// Uninitialised. From the pool if it is nearly of the pooled size. Thread-safe.
chunk allocate_chunk(std::size_t size);

/// Gives the pool's unused memory back to the system.
void trim_chunk_pool();

} // namespace troupe
