// A primary's segments, held out to a backup that has to start anew. They stay on the disk for as
// long as the offer lasts.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "actors/region/flusher.hpp"
#include "actors/runtime/lifeline.hpp"

namespace troupe {

/// Reads what a backup asks for of the segment, on another thread.
void read_piece(region_environment& environment, std::shared_ptr<const segment> source,
                const peer::fetch& wanted, callback<peer::piece> reply);

class segment_offer {
public:
    segment_offer(region_store& store, region_environment& environment, node_id backup)
        : store_(store), environment_(environment), backup_(backup) {}

    /// Checks the segments, since the backup will give up its own for them; flushes; and sends the
    /// offer, in the round that `start_round` returns for the last entry flushed.
    void prepare(flusher& flushes, const std::function<std::uint64_t(sequence)>& start_round);

    /// Again, if it may have been lost.
    void send();

    void serve(const peer::fetch& wanted);

    bool made() const {
        return offer_.has_value();
    }

    bool failed() const {
        return failed_;
    }

    std::uint64_t round() const {
        return round_;
    }

    bool taken = false; ///< The backup has answered it.

private:
    void make(const std::function<std::uint64_t(sequence)>& start_round);

    region_store& store_;
    region_environment& environment_;
    node_id backup_;
    bool failed_ = false;
    std::uint64_t round_ = 0;
    std::optional<peer::offer> offer_;
    std::vector<std::shared_ptr<const segment>> segments_;
    lifeline waits_;
};

} // namespace troupe
