// A table's committed changes, in order for each row, through splits, merges, moves and failovers.
//
//     subscription feed(grid, users, saved_position);
//     for (;;) {
//         for (const change& each : feed.next(1s)) { ... }
//         save(feed.position());
//     }
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "actors/client/client.hpp"
#include "protocol/model/change.hpp"

namespace troupe {

enum class feed_start : std::uint8_t {
    now,    ///< With the writes that commit once the subscription has been made.
    oldest, ///< With the oldest change that is kept.
};

/// Used by one thread at a time. The client must outlive it. The nodes keep nothing for it.
class subscription {
public:
    /// Throws `error` unless the table has a family with REPLICATION_SCOPE.
    subscription(client& grid, table_name table, feed_start start = feed_start::now);

    /// Resumes from what `position` gave, in this process or another.
    subscription(client& grid, table_name table, std::string_view position);

    subscription(subscription&&) noexcept;
    subscription& operator=(subscription&&) noexcept;
    ~subscription();

    /// Valid until the next call, and empty if none came in time. Throws `error` if the table is
    /// dropped or disabled, or no node answers; another call tries again from the same place.
    std::span<const change> next(std::chrono::milliseconds patience);

    /// A line of text for the place after all that `next` has returned.
    std::string position() const;

private:
    class state;
    std::unique_ptr<state> state_;
};

} // namespace troupe
