// What clients leave open between requests, such as scanners: bounded, and dropped when unused.
// An entry is unknown to all but its owner. Thread-safe, since a client may come back on another
// connection and so on another loop.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "protocol/model/error.hpp"

namespace troupe {

struct lease_limits {
    std::chrono::milliseconds lease{60'000};
    std::size_t max_entries = 10'000;
    std::size_t max_bytes = std::size_t{64} << 20;
    bool evicts = false; ///< When it is full, the entries longest unused go and none is refused.
};

template <class Value>
class lease_table {
public:
    using time_point = std::chrono::steady_clock::time_point;

    /// Positive in 32 bits, as Thrift needs. Ids start at random, so that one from before a restart
    /// is unlikely to name another client's entry.
    using id = std::int32_t;

    explicit lease_table(lease_limits limits) : limits_(limits) {}

    /// `bytes` is roughly what the value holds. Throws `error` (busy) if the table is full, or if
    /// an owner who has logged in has half of it.
    id add(std::shared_ptr<Value> value, std::size_t bytes, time_point now,
           std::string_view owner = {}) {
        const std::scoped_lock lock(mutex_);
        expire(now);
        const auto is_full = [&] {
            return by_id_.size() >= limits_.max_entries || bytes_ + bytes > limits_.max_bytes;
        };
        while (limits_.evicts && has_half(owner)) {
            erase(std::ranges::find(by_use_, owner, &entry::owner));
        }
        while (limits_.evicts && !by_use_.empty() && is_full()) {
            erase(by_use_.begin());
        }
        if (is_full() || has_half(owner)) {
            throw error(error_code::busy, "there is no room for another scanner beside the " +
                                              std::to_string(by_id_.size()) +
                                              " that are open; close each one after use");
        }
        do {
            last_id_ = (last_id_ % std::numeric_limits<id>::max()) + 1;
        } while (by_id_.contains(last_id_));
        by_id_[last_id_] = by_use_.insert(
            by_use_.end(), {last_id_, std::move(value), bytes, now, std::string(owner)});
        bytes_ += bytes;
        share& own = shares_[std::string(owner)];
        ++own.entries;
        own.bytes += bytes;
        return last_id_;
    }

    /// Renews the lease. Null if there is no such entry, or it has expired.
    std::shared_ptr<Value> find(id wanted, time_point now, std::string_view owner = {}) {
        const std::scoped_lock lock(mutex_);
        expire(now);
        const auto found = by_id_.find(wanted);
        if (found == by_id_.end() || found->second->owner != owner) {
            return nullptr;
        }
        renew(found->second, now);
        return found->second->value;
    }

    /// Notes what an entry holds now, and renews its lease.
    void resize(id changed, std::size_t bytes, time_point now) {
        const std::scoped_lock lock(mutex_);
        if (const auto found = by_id_.find(changed); found != by_id_.end()) {
            shares_.at(found->second->owner).bytes += bytes - found->second->bytes;
            bytes_ += bytes - std::exchange(found->second->bytes, bytes);
            renew(found->second, now);
        }
        while (limits_.evicts && by_use_.size() > 1 && bytes_ > limits_.max_bytes) {
            erase(by_use_.begin());
        }
    }

    /// Returns whether it was there.
    bool remove(id unwanted, time_point now, std::string_view owner = {}) {
        const std::scoped_lock lock(mutex_);
        expire(now);
        const auto found = by_id_.find(unwanted);
        if (found == by_id_.end() || found->second->owner != owner) {
            return false;
        }
        erase(found->second);
        return true;
    }

private:
    struct entry {
        id name;
        std::shared_ptr<Value> value;
        std::size_t bytes;
        time_point used;
        std::string owner;
    };

    struct share {
        std::size_t entries = 0;
        std::size_t bytes = 0;
    };

    using position = std::list<entry>::iterator;

    bool has_half(std::string_view owner) const {
        const auto own = owner.empty() ? shares_.end() : shares_.find(owner);
        return own != shares_.end() && (own->second.entries * 2 >= limits_.max_entries ||
                                        own->second.bytes * 2 >= limits_.max_bytes);
    }

    void renew(position used, time_point now) {
        used->used = now;
        by_use_.splice(by_use_.end(), by_use_, used);
    }

    void expire(time_point now) {
        while (!by_use_.empty() && now - by_use_.front().used > limits_.lease) {
            erase(by_use_.begin());
        }
    }

    void erase(position unwanted) {
        const auto own = shares_.find(unwanted->owner);
        own->second.bytes -= unwanted->bytes;
        if (--own->second.entries == 0) {
            shares_.erase(own);
        }
        bytes_ -= unwanted->bytes;
        by_id_.erase(unwanted->name);
        by_use_.erase(unwanted);
    }

    lease_limits limits_;
    std::mutex mutex_;
    std::list<entry> by_use_;
    std::unordered_map<id, position> by_id_;
    std::map<std::string, share, std::less<>> shares_;
    std::size_t bytes_ = 0;
    id last_id_ = static_cast<id>(std::random_device()() >> 2);
};

} // namespace troupe
