// The node's blocks in memory, under one budget. Thread-safe.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <list>
#include <mutex>
#include <thread>

#include "persistence/segment/block.hpp"

namespace troupe {

class block_cache;

/// One segment's places in the cache. Finding a block is an index, with no hash and no shared lock.
class block_shelf {
public:
    /// The blocks of a `favoured` shelf outlast others that were read as recently.
    block_shelf(block_cache& cache, bool favoured);
    block_shelf(const block_shelf&) = delete;
    block_shelf& operator=(const block_shelf&) = delete;
    ~block_shelf();

    /// Adds empty places. Not while the shelf is being read.
    void grow_to(std::size_t places);

    /// Null if the block is not in memory.
    block_ptr find(std::uint32_t index) const {
        const place& found = places_[index];
        const std::lock_guard guard(found);
        found.lives = lives_;
        return found.held;
    }

    void prefetch_block(std::uint32_t index) const {
        const place& found = places_[index];
        const std::lock_guard guard(found);
        prefetch(found.held.get());
    }

    /// Evicts other blocks to make room.
    void insert(std::uint32_t index, block_ptr added);

    /// Inserts only if there is room to spare, and says whether there was.
    bool offer(std::uint32_t index, block_ptr added);

private:
    friend class block_cache;

    struct place {
        block_ptr held;
        mutable std::atomic_flag locked;
        mutable std::uint8_t lives = 0; ///< Sweeps that the block survives without being read.

        void lock() const {
            while (locked.test_and_set(std::memory_order_acquire)) {
                std::this_thread::yield();
            }
        }

        void unlock() const {
            locked.clear(std::memory_order_release);
        }
    };

    void put(std::uint32_t index, block_ptr added);

    block_cache& cache_;
    std::uint8_t lives_;
    std::deque<place> places_;
    std::list<block_shelf*>::iterator membership_;
};

/// Evicts by the clock algorithm. It must outlive its shelves.
class block_cache {
public:
    explicit block_cache(std::size_t capacity) : capacity_(capacity) {}

    /// Counts memory that cannot be evicted, such as indexes; negative when it is freed.
    void charge(std::ptrdiff_t bytes) {
        used_ += bytes;
    }

    std::size_t used() const {
        return used_;
    }

private:
    friend class block_shelf;

    void make_room(std::size_t bytes);

    std::mutex mutex_;
    std::size_t capacity_;
    std::atomic<std::size_t> used_ = 0;
    std::size_t blocks_ = 0;
    std::list<block_shelf*> shelves_; ///< The clock's hand is in the first.
    std::size_t hand_ = 0;
};

} // namespace troupe
