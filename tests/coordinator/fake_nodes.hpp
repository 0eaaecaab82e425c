// Nodes whose copies are sets of row keys. They follow each catalog at once, abort if it breaks a
// rule of replication, and propose in-sync sets as real primaries do.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "actors/coordinator/census.hpp"
#include "actors/coordinator/cluster_access.hpp"
#include "tests/coordinator/timeline.hpp"

namespace troupe {

using row_set = std::set<std::string>;

class fake_nodes final : public cluster_access {
public:
    /// `logged` rows are acknowledged, but `derive` sees them only in a held source.
    struct copy {
        row_set flushed;
        row_set logged;

        row_set rows() const;
    };

    struct node {
        std::map<region_id, copy> copies; ///< An empty one may be left out.
        std::optional<timeline::time_point> down_since;
        bool leaving = false;
        std::set<region_id> unfit;
    };

    void call(node_id id, node_request request, callback<node_reply> reply) override;
    void publish(catalog_ptr catalog, callback<done> reply) override;
    node_health health(node_id id) const override;
    bool may_judge_nodes() const override;
    stamp wall_clock() override;
    timeline::time_point steady_clock() override;
    void after(std::chrono::milliseconds delay, callback<done> reply) override;
    void run_blocking(std::function<void()> work, callback<done> reply) override;
    void inform(const std::string& event) override;
    void warn(const std::string& warning) override;

    /// Whether the write was acknowledged.
    bool put(const region_place& place, const std::string& row);

    /// What the nodes that are up have to say. Copies that lag catch up on the way.
    std::map<node_id, node_report> reports();

    /// After a change to the node's `down_since` or `leaving`.
    void reconsider(node_id id);

    timeline time;
    std::map<node_id, node> nodes;
    catalog_ptr published;
    census regions;
    std::map<region_id, change_id> held;

    stamp now{1'000'000};
    bool may_judge = true;
    bool copies_catch_up = true;
    bool checks_floor = true;
    int busy_inspections = 0;
    std::map<std::string, std::uint64_t> traffic; ///< Operations each second, by row.

    std::vector<std::string> events;
    std::vector<std::string> warnings;
    std::vector<std::pair<node_id, region_id>> compacted;

private:
    region_place place_on(node_id id, region_id region) const;
    copy& copy_on(node_id id, region_id region);
    bool can_commit(const region_descriptor& region) const;
    void check_change(const region_descriptor& before, const region_place& after) const;
    std::optional<in_sync_proposal> propose(const region_place& place);

    node_reply serve(node_id id, const node_call::flush& request);
    node_reply serve(node_id id, const node_call::compact& request);
    node_reply serve(node_id id, const node_call::middle_key& request);
    node_reply serve(node_id id, const node_call::hold& request);
    node_reply serve(node_id id, const node_call::derive& request);
    node_reply serve(node_id id, const node_call::read_committed& request);
    node_reply serve(node_id id, const node_call::inspect& request);
    node_reply serve(node_id id, const node_call::read_status& request);
    node_reply serve(node_id id, const node_call::read_telemetry& request);

    std::unordered_map<region_id, region_descriptor> known_;
    std::vector<row_set> last_entries_; ///< The rows at each hold, by the number that it gave.
    std::set<region_id> watched_;       ///< Their in-sync sets may not be as they should.
    std::map<region_id, in_sync_proposal> proposed_;
    std::map<region_id, std::vector<node_id>> derived_; ///< And not yet in the catalog.
};

} // namespace troupe
