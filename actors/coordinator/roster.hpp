// What each node is good for at present, by the catalog, its heartbeats and its reports.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "actors/coordinator/cluster_access.hpp"

namespace troupe {

using steady_time = std::chrono::steady_clock::time_point;

/// The default is that of a node that the catalog does not know.
struct node_standing {
    node_state state = node_state::lost;
    bool in_touch = false;
    bool leaving = false;
    bool failed = true; ///< Lost, or out of touch while the coordinator may judge so.
    bool gone = true;   ///< Lost, or of no use for so long that its copies are made elsewhere.
    std::string zone;

    /// Whether it may be given copies and primaries.
    bool is_usable() const {
        return state == node_state::active && in_touch && !leaving;
    }

    bool keeps_copies() const {
        return state == node_state::active && !gone;
    }

    bool operator==(const node_standing&) const = default;
};

class roster {
public:
    explicit roster(cluster_access& cluster) : cluster_(cluster) {}

    void refresh(const catalog& contents);

    /// Gives the regions whose copy on the node has become unfit, or fit again.
    std::vector<region_id> set_unfit(node_id node, std::vector<region_id> regions);

    /// The nodes whose standing has changed since the last call.
    std::set<node_id> take_changed();

    const node_standing& of(node_id node) const;

    bool is_unfit(node_id node, region_id region) const;

    /// Whether the copy is in sync, undamaged and on a node that is in touch.
    bool is_sound(const replica& copy, region_id region) const;

    const std::vector<node_id>& usable() const {
        return usable_;
    }

    /// Of the usable nodes.
    std::size_t zones() const {
        return zones_;
    }

    /// Whether or not they are in touch.
    std::size_t active_nodes() const {
        return active_nodes_;
    }

    bool any_out_of_touch() const {
        return any_out_of_touch_;
    }

    steady_time changed_at() const {
        return changed_at_;
    }

private:
    struct member {
        node_standing standing;
        std::optional<steady_time> leaving_since;
        std::vector<region_id> unfit; ///< Sorted.
    };

    void summarise();

    cluster_access& cluster_;
    std::map<node_id, member> members_;
    std::set<node_id> changed_;
    std::vector<node_id> usable_;
    std::size_t zones_ = 0;
    std::size_t active_nodes_ = 0;
    bool any_out_of_touch_ = false;
    steady_time changed_at_;
};

/// For messages: its native address, as operators name it.
std::string node_name(const catalog& contents, node_id node);

} // namespace troupe
