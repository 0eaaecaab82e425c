// A primary's stream of entries to one backup, and what it knows of that backup.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <utility>

#include "actors/region/segment_offer.hpp"

namespace troupe {

class backup_feed {
public:
    /// `rounds` counts the fresh starts of all the primary's feeds.
    backup_feed(region_store& store, region_environment& environment, flusher& flushes,
                std::uint64_t& rounds, const replica& backup);

    /// Forgets how far the backup has come: it may since have been dropped and listed again.
    void doubt();

    void receive(const peer::region_message& message);

    /// Sends the entries that the backup lacks.
    void advance();

    /// Sends the commit mark, and finds out whether anything sent has been lost.
    void probe();

    void tick();

    /// Its log is the primary's, and durable, this far.
    sequence acknowledged() const {
        return acknowledged_;
    }

    /// The history must keep what follows this.
    sequence needs_after() const {
        return offer_ && !offer_->made() ? sequence{} : acknowledged_;
    }

    /// Whether it can be counted on to take writes without delay.
    bool keeps_up() const;

    /// Whether it has answered in this round, with all that there was a moment ago.
    bool is_close_behind() const {
        return answered_ && acknowledged_ >= awaited_;
    }

    bool lacks_commit_mark() const {
        return streams() && told_committed_ < store_.committed;
    }

    const node_id node;
    const node_contact& contact;
    bool in_sync;
    bool joining = false; ///< Not in sync, but commits wait for it, so that it draws level.

private:
    bool streams() const;
    void start_round(sequence after);
    void send(peer::entry_run entries);
    void take(const peer::acknowledgement& answer);
    void take(const peer::refusal& answer);
    void prepare_offer();

    region_store& store_;
    region_environment& environment_;
    flusher& flusher_;
    std::uint64_t& rounds_;

    std::uint64_t round_ = 0;
    bool asked_ = false; ///< Something has been sent in this round.
    bool answered_ = false;
    bool beyond_reach_ = false; ///< The history does not go back to where it is.
    bool whole_ = true;
    sequence sent_{};
    sequence acknowledged_{};
    sequence told_committed_{};
    std::deque<std::pair<sequence, std::size_t>> in_flight_; ///< Each run's last entry and size.
    std::size_t bytes_in_flight_ = 0;

    sequence awaited_{}; ///< The last entry at the latest tick when it had all that was awaited.
    int ticks_awaited_ = 0;
    std::unique_ptr<segment_offer> offer_;
};

} // namespace troupe
