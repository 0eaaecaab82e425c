// This node's copies of regions. It brings them into line with each catalog, and discards the data
// of those that the catalog no longer gives it.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "actors/cluster/catalog_regions.hpp"
#include "actors/cluster/member_environment.hpp"
#include "actors/cluster/node_storage.hpp"
#include "actors/runtime/lifeline.hpp"

namespace troupe {

struct local_copy {
    std::shared_ptr<region_port> port;
    std::shared_ptr<const region_gauges> gauges;
    table_entry_ptr table;
    const region_descriptor* descriptor = nullptr; ///< In the table.
    bool serves = false;
    std::vector<change_id> holds;
    copy_report report;
};

class local_copies {
public:
    /// `progressed` follows each rise of `adopted`, and when `is_settled` may have become true.
    local_copies(member_environment& environment, node_storage& storage, task progressed)
        : environment_(environment), storage_(storage), progressed_(std::move(progressed)) {}

    /// On return every copy has been sent its duty, and the routes are published.
    void follow(catalog_ptr next);

    /// The version of the catalog that all copies follow.
    std::uint64_t adopted() const {
        return adopted_;
    }

    /// How often `follow` has been called, and for how many of those all work has ended, with the
    /// closing and discarding too.
    std::uint64_t rounds() const {
        return rounds_;
    }

    bool is_settled(std::uint64_t round) const {
        return unsettled_.empty() || unsettled_.begin()->first > round;
    }

    /// A `derive`, or a request that names a region.
    void call(node_request request, callback<node_reply> reply);

    /// False if there is no such copy.
    bool note(region_id region, copy_report report);

    const std::map<region_id, local_copy>& all() const {
        return copies_;
    }

    const route_table& routes() const {
        return *routes_;
    }

    /// Lets go of every copy.
    void clear();

private:
    /// The work that one catalog has started.
    struct round_state {
        std::uint64_t version = 0;
        std::size_t unanswered = 0; ///< Duties and stops.
        std::size_t unfinished = 0; ///< Those, and closes and discards.
    };

    callback<done> expect(bool holds_up_adoption);
    void finish(std::uint64_t round, bool held_up_adoption);
    bool update(const listed_region& region, local_copy& copy) const;
    void close(region_id region, const local_copy& copy);
    void sweep();
    void discard(const std::vector<region_id>& regions, callback<done> reply);
    void release(const std::vector<region_id>& regions);
    void derive(const node_call::derive& request, callback<node_reply> reply);
    void edit_manifest(task edit, callback<done> reply);

    member_environment& environment_;
    node_storage& storage_;
    task progressed_;

    catalog_ptr catalog_;
    route_table_ptr routes_;
    std::map<region_id, local_copy> copies_;
    /// Being closed, discarded or derived, or a source: not to be opened or discarded meanwhile.
    std::multiset<region_id> in_use_;
    bool must_follow_again_ = false;
    lifeline retries_;

    std::uint64_t rounds_ = 0;
    std::uint64_t adopted_ = 0;
    std::map<std::uint64_t, round_state> unsettled_;
};

} // namespace troupe
