// The scanners that HBase's clients hold, with what HBase's protocol adds to a region's scanner: a
// lease, and a count of calls by which a lost answer is noticed. Thread-safe.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "protocol/model/request.hpp"

namespace troupe::hbase {

class system_scan;

/// Belongs to one call at a time.
struct open_scanner {
    std::uint64_t id = 0; ///< Zero until it is first checked in.
    region_id region{};
    troupe::reach reach = reach::local_primary;
    scanner_id in_region{};
    std::shared_ptr<system_scan> of_system_table; ///< In place of `in_region`.
    std::uint64_t max_bytes = 0;
    bool wants_cursor = false;
    std::uint64_t next_call = 0;
    std::string owner{};
};

using scanner_ptr = std::shared_ptr<open_scanner>;

class scanner_table {
public:
    using time_point = std::chrono::steady_clock::time_point;

    static constexpr std::size_t max_scanners = 100'000;

    /// Ids start from the time, so that none from before a restart is mistaken for a new one.
    scanner_table(stamp started, std::chrono::milliseconds lease);

    std::chrono::milliseconds lease() const {
        return lease_;
    }

    /// For a scanner that ends in its first call. The id itself says so, and nothing is kept.
    std::uint64_t ended_id();

    /// If it is full, forgets those that have been unasked longest. Their clients open them again.
    void make_room();

    /// Gives it an id if it has none, and renews its lease.
    void check_in(const scanner_ptr& scanner);

    /// Null for a scanner that has ended, and for an unknown one that is only to be closed. Throws
    /// `error` (unknown_scanner, scanner_out_of_order, access_denied).
    scanner_ptr check_out(std::uint64_t id, std::optional<std::uint64_t> call_number, bool closing,
                          std::string_view user = {});

    /// Forgets one that failed.
    void remove(std::uint64_t id);

    /// Forgets one that ended or was closed. For a while a client that does not count its calls may
    /// still ask it for rows, and gets none, as from HBase.
    void end(std::uint64_t id);

    /// Forgets those whose lease has run out. Regions do the same with their own.
    void expire(time_point now);

private:
    struct entry {
        scanner_ptr scanner; ///< Null while it is checked out.
        time_point expires;
    };

    std::chrono::milliseconds lease_;
    std::atomic<std::uint64_t> last_id_;
    std::atomic<std::size_t> size_ = 0;
    std::mutex mutex_;
    std::unordered_map<std::uint64_t, entry> entries_;
    std::deque<std::uint64_t> recently_ended_;
};

} // namespace troupe::hbase
