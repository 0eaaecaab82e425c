#include "persistence/chunk.hpp"

#include <mutex>
#include <new>

#include <absl/container/btree_set.h>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

namespace troupe {

namespace {

constexpr std::size_t huge_page_size = 2 << 20;
constexpr std::size_t mapping_size = 32 * huge_page_size;

/// Hands out the lowest free address, which keeps the chunks in use on few huge pages.
class chunk_pool {
public:
    char* take() {
        const std::lock_guard guard(mutex_);
        if (touched_.empty() && untouched_.empty()) {
            grow();
        }
        auto& source = touched_.empty() ? untouched_ : touched_;
        char* taken = *source.begin();
        source.erase(source.begin());
        ASAN_UNPOISON_MEMORY_REGION(taken, pooled_chunk_size);
        return taken;
    }

    void give_back(char* bytes) {
        ASAN_POISON_MEMORY_REGION(bytes, pooled_chunk_size);
        const std::lock_guard guard(mutex_);
        touched_.insert(bytes);
    }

    /// A huge page at a time, so that nobody waits long for the lock.
    void trim() {
        for (std::unique_lock lock(mutex_); !touched_.empty(); lock.lock()) {
            char* start = *touched_.begin();
            std::size_t size = 0;
            do {
                touched_.erase(touched_.begin());
                size += pooled_chunk_size;
            } while (!touched_.empty() && *touched_.begin() == start + size &&
                     reinterpret_cast<std::uintptr_t>(start + size) % huge_page_size != 0);
            lock.unlock();
            ::madvise(start, size, MADV_DONTNEED);
            lock.lock();
            add_untouched(start, size);
            lock.unlock();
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
        add_untouched(static_cast<char*>(start), mapping_size);
    }

    void add_untouched(char* start, std::size_t size) {
        for (std::size_t offset = 0; offset < size; offset += pooled_chunk_size) {
            untouched_.insert(start + offset);
        }
    }

    std::mutex mutex_;
    absl::btree_set<char*> touched_;
    absl::btree_set<char*> untouched_;
};

/// One for the process, like the allocator whose work it shares.
chunk_pool pool;

} // namespace

void chunk_deleter::operator()(char* bytes) const {
    pooled ? pool.give_back(bytes) : delete[] bytes;
}

chunk allocate_chunk(std::size_t size) {
    const bool pooled = size <= pooled_chunk_size && size >= pooled_chunk_size * 7 / 8;
    return {pooled ? pool.take() : new char[size], {pooled}};
}

void trim_chunk_pool() {
    pool.trim();
}

} // namespace troupe
