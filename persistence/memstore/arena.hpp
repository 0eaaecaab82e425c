// Memory that is handed out in pieces and freed all at once.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "persistence/chunk.hpp"

namespace troupe {

/// Bytes in use, summed over everything that shares the meter.
using memory_meter = std::atomic<std::size_t>;

class arena final : public std::pmr::memory_resource {
public:
    explicit arena(memory_meter& meter) : meter_(meter) {}
    arena(const arena&) = delete;
    arena& operator=(const arena&) = delete;

    ~arena() override {
        meter_ -= size_;
    }

    /// Its destructor is never run.
    template <class Object, class... Arguments>
    Object* make(Arguments&&... arguments) {
        static_assert(alignof(Object) <= alignment);
        return new (take(sizeof(Object))) Object{std::forward<Arguments>(arguments)...};
    }

    std::string_view copy(std::string_view bytes) {
        char* to = take(bytes.size());
        return {to, bytes.copy(to, bytes.size())};
    }

    /// Counts memory that the owner holds elsewhere for as long as the arena.
    void charge(std::size_t bytes) {
        size_ += bytes;
        meter_ += bytes;
    }

    std::size_t size() const {
        return size_;
    }

private:
    static constexpr std::size_t alignment = 8;

    char* take(std::size_t bytes) {
        bytes = (bytes + alignment - 1) & ~(alignment - 1);
        if (bytes > left_) [[unlikely]] {
            return take_from_new_chunk(bytes);
        }
        left_ -= bytes;
        next_ += bytes;
        // Or the next write would wait for memory that no cache holds.
        __builtin_prefetch(next_ + 256, 1);
        __builtin_prefetch(next_ + 320, 1);
        return next_ - bytes;
    }

    char* take_from_new_chunk(std::size_t bytes);

    void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
        return take(bytes);
    }

    void do_deallocate(void* /*at*/, std::size_t /*bytes*/, std::size_t /*alignment*/) override {}

    bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    memory_meter& meter_;
    std::vector<chunk> chunks_;
    char* next_ = nullptr;
    std::size_t left_ = 0;
    std::atomic<std::size_t> size_ = 0; ///< Read by the loop while a flush orders the rows.
};

} // namespace troupe
