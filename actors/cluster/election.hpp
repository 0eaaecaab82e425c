// Makes this node the coordinator when the cluster has lost its own, by compare-and-set on the
// store; and reads the store when other nodes cannot be relied on for the catalog.
#pragma once

#include <functional>
#include <optional>

#include "actors/cluster/heartbeats.hpp"
#include "actors/coordinator/catalog_store.hpp"
#include "actors/coordinator/coordinator.hpp"

namespace troupe {

class election {
public:
    /// `learn` gets each catalog that it reads or writes.
    election(member_environment& environment, catalog_store& store, const heartbeats& beats,
             node_id self, std::function<void(catalog_ptr)> learn)
        : environment_(environment), store_(store), beats_(beats), self_(self),
          learn_(std::move(learn)) {}

    /// With each heartbeat period.
    void tick(const catalog& known);

    /// Another node knows this version.
    void hear_of(std::uint64_t version) {
        newest_heard_of_ = std::max(newest_heard_of_, version);
    }

    /// As in `cluster_access`.
    bool may_judge_nodes() const;

    /// Whether the others may be changing the catalog without this node's hearing of it.
    bool is_cut_off(const catalog& known) const;

    /// At the last try. It tries every few seconds, so that an outage shows before a failover
    /// has to wait for its end.
    bool reaches_store() const {
        return !store_failed_;
    }

private:
    /// Whether the coordinator that the stored catalog names should be replaced.
    using verdict = std::function<bool(const catalog&)>;

    verdict judge_coordinator(const catalog& known, steady_time now);
    void visit_store(const catalog& known, verdict must_go);

    member_environment& environment_;
    catalog_store& store_;
    const heartbeats& beats_;
    node_id self_;
    std::function<void(catalog_ptr)> learn_;

    epoch epoch_{};
    std::uint64_t writes_ = 0;
    bool was_in_touch_ = false;        ///< With the coordinator of this epoch.
    bool reached_itself_last_ = false; ///< It has led, and followed no other node since.
    std::optional<steady_time> missing_since_;
    steady_time last_sign_of_life_;
    std::optional<steady_time> cut_off_since_;

    std::uint64_t newest_heard_of_ = 0;
    std::uint64_t heard_of_at_tick_ = 0;
    bool visiting_ = false;
    bool store_failed_ = false;
    steady_time last_visit_ = steady_time::min();
    steady_time last_read_ = steady_time::min();
};

} // namespace troupe
