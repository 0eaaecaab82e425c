// What a region's backup does in one epoch: it makes its log the primary's, says how far that is
// durable, and applies what has committed.
#pragma once

#include <cstdint>

#include "actors/region/load_keeper.hpp"
#include "actors/region/segment_fetcher.hpp"

namespace troupe {

class backup_role {
public:
    backup_role(region_store& store, region_environment& environment, segment_fetcher& fetcher,
                load_keeper& loads)
        : store_(store), environment_(environment), fetcher_(fetcher), loads_(loads) {}

    /// From the primary of the epoch.
    void receive(const peer::region_message& message);

    void advance();
    void tick();

private:
    void take(const peer::append& next);
    void take(const peer::offer& offered);
    bool add(const log_entry& entry);
    void await_load(const log_entry& entry);
    void acknowledge(sequence durable);

    template <class Body>
    void send(Body body);

    region_store& store_;
    region_environment& environment_;
    segment_fetcher& fetcher_;
    load_keeper& loads_;

    std::uint64_t round_ = 0;
    std::uint64_t offer_round_ = 0;
    bool in_step_ = false; ///< Something has matched in this round.
    sequence matched_{};   ///< Its log is the primary's this far.
    sequence primary_committed_{};
    sequence retained_{};

    bool owes_answer_ = false;
    peer::acknowledgement told_;
    bool is_resting_ = false;
    lifeline waits_;
};

} // namespace troupe
