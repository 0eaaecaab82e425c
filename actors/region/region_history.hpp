// The end of a region's log: where it stands, how far it is durable, and the recent entries
// themselves, which are kept until they have been applied and the other copies have them.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "persistence/log/log_entry.hpp"
#include "persistence/memstore/arena.hpp"
#include "protocol/model/peer.hpp"

namespace troupe {

class region_history {
public:
    explicit region_history(memory_meter& meter) : meter_(meter) {}
    region_history(const region_history&) = delete;
    region_history& operator=(const region_history&) = delete;
    ~region_history();

    /// Of the entry before the first that is kept.
    log_position base() const {
        return base_;
    }

    log_position last() const {
        return last_;
    }

    sequence durable() const {
        return durable_;
    }

    /// For an entry from `base` to `last`.
    log_position position_of(sequence number) const;

    /// Starts anew after an entry that is durable.
    void reset(log_position at);

    /// Takes the entry that follows `last`. Either all are kept or none is.
    void add(const log_entry& entry, bool keep);

    /// The entry last added has gone to the log, or was read from it.
    void note_sent_to_log() {
        ++sent_to_log_;
    }

    void note_replayed() {
        durable_ = last_.sequence;
    }

    /// The log has synced this many of the entries sent to it.
    void note_logged(std::uint64_t count);

    void truncate_after(sequence number);

    /// May keep some that it need not.
    void trim_through(sequence number);

    /// Some of the entries that follow one from `base` on; none only if it is the last.
    peer::entry_run run_after(sequence number);

    void visit(sequence after, sequence through, const std::function<void(const log_entry&)>& take);

private:
    void seal();
    std::deque<peer::entry_run>::const_iterator run_holding(sequence number) const;

    memory_meter& meter_;
    log_position base_;
    log_position last_;
    std::deque<peer::entry_run> runs_;
    std::string open_; ///< The entries after the runs, all of the last one's epoch.
    std::uint64_t open_count_ = 0;

    sequence durable_{};
    std::uint64_t sent_to_log_ = 0;
    std::uint64_t sent_before_cut_ = 0; ///< Those may since have been replaced.
};

} // namespace troupe
