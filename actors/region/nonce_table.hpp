// The answers to recent writes that had a nonce, so that a retry is not applied twice.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "persistence/memstore/arena.hpp"
#include "protocol/model/write.hpp"

namespace troupe {

/// An answer goes when its client has settled it, after ten minutes, or, oldest first, when the
/// node's tables together pass `limit`. Restored answers under 30 seconds old may take them to
/// twice that. What each client has settled is kept for as long.
class nonce_table {
public:
    nonce_table(memory_meter& meter, std::size_t limit) : meter_(meter), limit_(limit) {}
    nonce_table(const nonce_table&) = delete;
    nonce_table& operator=(const nonce_table&) = delete;
    ~nonce_table();

    /// The packed cells that the write returned. Null if it is not known.
    const std::string* find(const nonce& name, std::string_view row) const;

    /// Whether its client has said that it would not send it again. One that arrives all the same
    /// was held up on its way, as by a frozen node.
    bool is_settled(const nonce& name) const {
        return is_settled(key(name.group, name.value, 0));
    }

    void add(const nonce& name, std::string_view row, std::string_view cells, stamp now);
    void expire(stamp now);

    /// Forgets the answers of writes that may never commit.
    void remove(const std::vector<std::pair<nonce, std::string_view>>& names_and_rows);
    void clear();

    /// Encodings may be joined end to end.
    std::string encode() const;
    void restore(std::string_view encoded);

private:
    using key = std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>; ///< Group, value, row.

    struct entry {
        key name;
        stamp written;
    };

    struct mark {
        std::uint64_t settled_below = 0;
        stamp written{};
    };

    void settle(std::uint64_t group, mark given);
    void drop_marks_before(stamp oldest);
    void insert(const entry& added, std::string_view cells);
    bool is_settled(const key& name) const;
    /// Both return the bytes freed.
    std::size_t forget(const key& name);
    std::size_t forget_oldest();

    memory_meter& meter_;
    std::size_t limit_;
    absl::flat_hash_map<key, std::string> answers_;
    std::deque<entry> by_age_;
    std::map<std::uint64_t, mark> marks_; ///< By group.
    stamp marks_swept_{};
    std::size_t next_sweep_ = 0;
};

} // namespace troupe
