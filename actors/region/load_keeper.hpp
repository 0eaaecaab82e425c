// Looks after a copy's staged loads. On a backup it fetches them from the primary, one at a time.
// On any copy it drops those that no entry will name, and that no other copy will ask for.
#pragma once

#include <memory>
#include <optional>
#include <set>

#include "actors/region/piece_cursor.hpp"
#include "actors/region/region_store.hpp"

namespace troupe {

class load_keeper {
public:
    load_keeper(region_store& store, region_environment& environment)
        : store_(store), environment_(environment) {}

    void take(const peer::load_offer& offered);
    void take(const peer::piece& arrived);

    /// For a load whose entry has come: it goes before any that is only offered. `reply` gets
    /// `data_damaged` if the primary cannot give it, and nothing if the fetch is abandoned.
    void demand(load_outline outline, callback<done> reply);

    bool has_demand() const {
        return fetch_ && fetch_->demanded;
    }

    /// Call it after each event, unless the store is being cleared.
    void advance();
    void tick();
    void abandon();

    bool idle() const {
        return on_disk_ == 0;
    }

private:
    struct arrivals;

    struct fetch {
        load_outline outline;
        std::shared_ptr<arrivals> files;
        callback<done> demanded;
        piece_cursor cursor;
    };

    void start(load_outline outline);
    void end(const result<done>& outcome);
    void drop_idle_loads();
    bool awaits_its_entry(load_id load);
    void run(task work, callback<done> reply);
    void discard(std::shared_ptr<arrivals> files);

    template <class Body>
    void send(Body body);

    region_store& store_;
    region_environment& environment_;
    std::optional<fetch> fetch_;
    std::shared_ptr<arrivals> in_use_; ///< By another thread.
    load_id failed_{};                 ///< It is not fetched again unless its entry comes.
    std::set<load_id> dropped_;        ///< The manifest still has them.
    bool may_unstage_ = false;         ///< From a tick until an attempt fails.
    int on_disk_ = 0;
};

} // namespace troupe
