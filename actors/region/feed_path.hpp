// Serves a region's change feed: pages of changes, and the marks of its peers.
#pragma once

#include <vector>

#include "actors/region/region_store.hpp"
#include "protocol/model/region_task.hpp"

namespace troupe {

class feed_path {
public:
    feed_path(region_store& store, region_environment& environment)
        : store_(store), environment_(environment) {}

    void read(const tasks::read_changes& asked, callback<change_page> reply);

    /// Does not wait for the commit: a mark that is lost only has changes sent again.
    std::vector<feed_place> mark(const tasks::mark_changes& asked);

    /// Answers the reads that wait, if there are new changes.
    void advance() {
        if (!waiting_.empty()) [[unlikely]] {
            wake();
        }
    }

    /// Answers those that have waited long enough.
    void tick();

    /// Answers them all.
    void abandon(const error& reason);

    bool idle() const {
        return reading_ == 0;
    }

private:
    struct waiting_read {
        tasks::read_changes asked;
        callback<change_page> reply;
        int ticks = 0;
    };

    sequence limit() const;
    void check(const feed_place& place) const;
    void wake();

    region_store& store_;
    region_environment& environment_;
    std::vector<waiting_read> waiting_;
    sequence limit_seen_{};
    std::size_t reading_ = 0;
};

} // namespace troupe
