// Replaces all that a backup holds by its primary's segments. From the moment that the old data
// goes until the new is whole, the holding says that it is incomplete, so the copy cannot lead.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "actors/region/piece_cursor.hpp"
#include "actors/region/region_store.hpp"
#include "actors/runtime/lifeline.hpp"
#include "persistence/segment/incoming_segment.hpp"

namespace troupe {

class segment_fetcher {
public:
    segment_fetcher(region_store& store, region_environment& environment)
        : store_(store), environment_(environment) {}

    /// `cleared` runs once the store stands at the offer's last entry, and takes those that follow.
    void start(peer::offer offered, std::uint64_t round, task cleared);

    void take(std::uint64_t round, const peer::piece& arrived);

    // The copy is whole only with every entry that had committed when the primary first sent more.
    void must_reach(sequence committed);
    void has_reached(sequence durable);

    /// `store_is_still` says that nothing else is flushing, compacting or reading it.
    void advance(bool store_is_still);
    void tick();
    void abandon();

    bool is_active() const {
        return copy_.has_value();
    }

    /// Meanwhile the store must start no work and take no entry.
    bool is_clearing() const {
        return is_wiping_ || (copy_ && copy_->cleared);
    }

    bool idle() const {
        return !on_disk_;
    }

private:
    struct progress {
        peer::offer offered;
        std::uint64_t round = 0;
        task cleared; ///< Until it has run.
        std::optional<sequence> target;
        bool has_entries = false;

        bool has_turn = false;
        piece_cursor cursor;
        std::map<family_id, std::size_t> arrived; ///< How many of each family's segments.
        std::shared_ptr<std::unique_ptr<incoming_segment>> file;
    };

    void run(task work, task always, task then);
    void wipe();
    void ask();
    void finish();

    region_store& store_;
    region_environment& environment_;
    std::optional<progress> copy_;
    bool on_disk_ = false;
    bool is_wiping_ = false;
    lifeline waits_;
};

} // namespace troupe
