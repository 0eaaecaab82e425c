// What a node says of its copies: to the coordinator, unasked, and to whoever asks for its status.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "actors/cluster/local_copies.hpp"

namespace troupe {

class copy_reports {
public:
    copy_reports(const local_copies& copies, node_storage& storage)
        : copies_(copies), storage_(storage) {}

    /// The copy's report has changed.
    void note(region_id region) {
        noteworthy_.insert(region);
        has_news_ = true;
    }

    void sizes_changed() {
        sizes_changed_ = true;
    }

    /// The next report says everything: the coordinator is a new one.
    void start_over() {
        next_full_ = steady_time::min();
    }

    /// Nothing if the coordinator has no need of one now.
    std::optional<node_report> next(steady_time now);

    /// Without what is particular to the process.
    node_status status() const;

private:
    struct measured {
        region_load load;
        std::uint64_t operations = 0;
        steady_time at;
    };

    std::vector<region_load> measure(steady_time now, bool all);

    const local_copies& copies_;
    node_storage& storage_;
    std::set<region_id> noteworthy_;
    bool has_news_ = false;
    bool sizes_changed_ = false;
    std::map<region_id, measured> loads_;
    steady_time next_loads_ = steady_time::min();
    steady_time next_full_ = steady_time::min();
};

} // namespace troupe
