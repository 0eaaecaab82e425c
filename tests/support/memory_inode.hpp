// One file of a `memory_file_system`: its bytes as written, as synced, and after a power cut.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <string_view>

#include "tests/support/memory_file_system.hpp"

namespace troupe::memory_disk {

inline constexpr std::size_t sector_size = overwritable_file::sector_size;

/// Decides which unsynced changes survive a power cut.
class fate {
public:
    explicit fate(std::uint64_t seed) : random_(seed) {
        // Losing a single sector of many is as likely as losing most.
        eighths_ = seed == memory_file_system::drop_unsynced   ? 0
                   : seed == memory_file_system::keep_unsynced ? 8
                                                               : 1 + (3 * (random_() % 3));
    }

    bool survives() {
        return random_() % 8 < eighths_;
    }

    std::size_t size_between(std::size_t synced, std::size_t current) {
        if (survives()) {
            return current;
        }
        if (current <= synced || !survives()) {
            return synced;
        }
        const std::size_t size = synced + (random_() % (current - synced));
        return std::max(synced, size - (size % sector_size));
    }

private:
    std::mt19937_64 random_;
    std::uint64_t eighths_;
};

struct inode {
    static constexpr std::size_t unchanged = std::numeric_limits<std::size_t>::max();

    std::string current;
    std::string synced;
    std::size_t changed_from = unchanged; ///< The two agree outside this range.
    std::size_t changed_to = 0;

    void write(std::size_t offset, std::string_view bytes) {
        current.resize(std::max(current.size(), offset + bytes.size()));
        current.replace(offset, bytes.size(), bytes);
        changed_from = std::min(changed_from, offset);
        changed_to = std::max(changed_to, offset + bytes.size());
    }

    void sync() {
        synced.resize(current.size());
        if (changed_from < changed_to) {
            const std::size_t size = changed_to - changed_from;
            synced.replace(changed_from, size, current, changed_from, size);
        }
        changed_from = unchanged;
        changed_to = 0;
    }

    std::string torn(fate& luck) const {
        std::string left = synced;
        left.resize(luck.size_between(synced.size(), current.size()));
        const std::size_t end = std::min(changed_to, left.size());
        for (std::size_t at = changed_from / sector_size * sector_size; at < end;
             at += sector_size) {
            if (luck.survives()) {
                const std::size_t size = std::min(sector_size, left.size() - at);
                left.replace(at, size, current, at, size);
            }
        }
        return left;
    }
};

} // namespace troupe::memory_disk
