#include "persistence/chunk.hpp"

#include <algorithm>
#include <mutex>
#include <new>

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include "persistence/extent_set.hpp"

namespace troupe {

namespace {

constexpr std::size_t page_size = 4 << 10;
constexpr std::size_t huge_page_size = 2 << 20;
constexpr std::size_t mapping_size = 32 * huge_page_size;

/// Work comes in bursts, and a page costs more to fault in again than to fill.
constexpr int trims_until_unused = 5;

bool is_pooled(std::size_t size) {
    return size > page_size / 2 && size <= huge_page_size;
}

/// Hands out whole pages, and first those that are resident already.
class chunk_pool {
public:
    char* take(std::size_t size) {
        const std::lock_guard guard(mutex_);
        std::span<char> taken = touched_.take(size);
        if (taken.empty()) {
            taken = untouched_.take(size);
        }
        if (taken.empty()) {
            grow();
            taken = untouched_.take(size);
        }
        ASAN_UNPOISON_MEMORY_REGION(taken.data(), size);
        return taken.data();
    }

    void give_back(std::span<char> bytes) {
        ASAN_POISON_MEMORY_REGION(bytes.data(), bytes.size());
        const std::lock_guard guard(mutex_);
        touched_.add(bytes);
        quiet_trims_ = 0;
    }

    /// A huge page at a time, so that nobody waits long for the lock.
    void trim() {
        std::unique_lock lock(mutex_);
        quiet_trims_ = std::min(quiet_trims_ + 1, trims_until_unused);
        while (quiet_trims_ == trims_until_unused) {
            const std::span<char> unused = touched_.take_lowest(huge_page_size);
            if (unused.empty()) {
                return;
            }
            lock.unlock();
            ::madvise(unused.data(), unused.size(), MADV_DONTNEED);
            lock.lock();
            untouched_.add(unused);
        }
    }

private:
    void grow() {
        std::size_t size = mapping_size + huge_page_size;
        void* start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == MAP_FAILED) {
            throw std::bad_alloc();
        }
        std::align(huge_page_size, mapping_size, start, size);
        ::madvise(start, mapping_size, MADV_HUGEPAGE);
        untouched_.add({static_cast<char*>(start), mapping_size});
    }

    std::mutex mutex_;
    extent_set touched_;
    extent_set untouched_;
    int quiet_trims_ = 0; ///< Since memory last came back.
};

/// One for the process, like the allocator whose work it shares.
chunk_pool pool;

} // namespace

void chunk_deleter::operator()(char* bytes) const {
    is_pooled(size) ? pool.give_back({bytes, size}) : delete[] bytes;
}

chunk allocate_chunk(std::size_t size) {
    if (!is_pooled(size)) {
        return {new char[size], {size}};
    }
    size = (size + page_size - 1) / page_size * page_size;
    return {pool.take(size), {size}};
}

void trim_chunk_pool() {
    pool.trim();
}

} // namespace troupe
