// The memory that memstores and blocks are made of. All but the smallest and the largest chunks
// come from one pool of huge pages: what a flushed memstore frees, the next block takes without a
// page fault, whatever its size or thread, and a random read seldom misses the TLB.
#pragma once

#include <chrono>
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

/// The same for an event loop, which may also draw on the stock.
chunk allocate_stocked_chunk(std::size_t size);

/// Fills the stock: a few megabytes that are resident already. It blocks, since in a virtual
/// machine the first touch of a huge page can take milliseconds.
void stock_chunk_pool();

/// Gives the pool's unused memory back to the system, if no chunk has come or gone since then.
void trim_chunk_pool(std::chrono::steady_clock::time_point unused_since);

} // namespace troupe
