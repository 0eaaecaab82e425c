#include "persistence/chunk.hpp"

#include <mutex>
#include <new>

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include "persistence/extent_set.hpp"

namespace troupe {

namespace {

constexpr std::size_t page_size = 4 << 10;
constexpr std::size_t huge_page_size = 2 << 20;
constexpr std::size_t full_stock = 4 * huge_page_size;
constexpr std::size_t mapping_size = 32 * huge_page_size;

bool is_pooled(std::size_t size) {
    return size > page_size / 2 && size <= huge_page_size;
}

/// Hands out whole pages, and first those that are resident already.
class chunk_pool {
public:
    char* take(std::size_t size, bool stocked) {
        const std::lock_guard guard(mutex_);
        last_used_ = std::chrono::steady_clock::now();
        std::span<char> taken = touched_.take(size);
        if (taken.empty() && stocked) {
            taken = take_from_stock(size);
        }
        if (taken.empty()) {
            taken = take_untouched(size);
        }
        ASAN_UNPOISON_MEMORY_REGION(taken.data(), size);
        return taken.data();
    }

    void give_back(std::span<char> bytes) {
        ASAN_POISON_MEMORY_REGION(bytes.data(), bytes.size());
        const std::lock_guard guard(mutex_);
        touched_.add(bytes);
        last_used_ = std::chrono::steady_clock::now();
    }

    void stock() {
        for (std::unique_lock lock(mutex_); stock_size_ < full_stock;) {
            const std::span<char> added = take_untouched(huge_page_size);
            lock.unlock();
            ::madvise(added.data(), added.size(), MADV_POPULATE_WRITE);
            lock.lock();
            stock_.add(added);
            stock_size_ += added.size();
        }
    }

    /// A huge page at a time, so that nobody waits long for the lock.
    void trim(std::chrono::steady_clock::time_point unused_since) {
        for (std::unique_lock lock(mutex_); last_used_ <= unused_since;) {
            give_up_stock();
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
    /// Leftovers that are too short are given up, so that the stock is filled again.
    std::span<char> take_from_stock(std::size_t size) {
        const std::span<char> taken = stock_.take(size);
        stock_size_ -= taken.size();
        if (taken.empty()) {
            give_up_stock();
        }
        return taken;
    }

    void give_up_stock() {
        while (stock_size_ > 0) {
            const std::span<char> part = stock_.take_lowest(huge_page_size);
            stock_size_ -= part.size();
            touched_.add(part);
        }
    }

    std::span<char> take_untouched(std::size_t size) {
        if (const std::span<char> taken = untouched_.take(size); !taken.empty()) {
            return taken;
        }
        grow();
        return untouched_.take(size);
    }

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
    extent_set stock_;
    std::size_t stock_size_ = 0;
    std::chrono::steady_clock::time_point last_used_;
};

/// One for the process, like the allocator whose work it shares.
chunk_pool pool;

chunk allocate(std::size_t size, bool stocked) {
    if (!is_pooled(size)) {
        return {new char[size], {size}};
    }
    size = (size + page_size - 1) / page_size * page_size;
    return {pool.take(size, stocked), {size}};
}

} // namespace

void chunk_deleter::operator()(char* bytes) const {
    is_pooled(size) ? pool.give_back({bytes, size}) : delete[] bytes;
}

chunk allocate_chunk(std::size_t size) {
    return allocate(size, false);
}

chunk allocate_stocked_chunk(std::size_t size) {
    return allocate(size, true);
}

void stock_chunk_pool() {
    pool.stock();
}

void trim_chunk_pool(std::chrono::steady_clock::time_point unused_since) {
    pool.trim(unused_since);
}

} // namespace troupe
