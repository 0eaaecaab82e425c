// All that a node remembers about itself. Time is an input, and its size is bounded.
#pragma once

#include <optional>
#include <vector>

#include "actors/telemetry/history/report.hpp"

namespace troupe::telemetry {

/// What one loop has gathered in about a second.
struct harvest {
    recorded_requests requests;
    measures measured;
    histogram syncs;
};

class node_record {
public:
    static constexpr std::size_t most_events = 200;
    static constexpr std::size_t most_slow_requests = 100;

    node_record(cluster_view view, stamp started);

    /// Notes what has changed since the last view.
    void observe(cluster_view view, stamp now);

    /// It counts towards the step that is open.
    void add(harvest gathered);

    void warn(event warning);

    /// Closes the open step if `now` lies in another.
    void advance(stamp now);

    report answer(const question& asked) const;

    const cluster_view& view() const {
        return view_;
    }

    stamp started() const {
        return started_;
    }

    /// Since the start.
    struct running_totals {
        operation_tallies operations;
        measures measured;
        histogram syncs;
    };

    const running_totals& totals() const {
        return totals_;
    }

    /// The highest levels of the last closed step.
    const measures& recent() const {
        return recent_;
    }

    std::vector<peer_progress> peers; ///< As they are now.

private:
    void close_step();
    void keep_samples(recorded_requests& requests);

    cluster_view view_;
    catalog_ptr former_catalog_; ///< Knows the regions that have just been split or merged.
    stamp started_;
    history history_;
    notices notices_;
    running_totals totals_;
    measures recent_;

    stamp open_start_;
    running_totals open_;
    std::vector<key_load> open_keys_;
};

} // namespace troupe::telemetry
