// An index of the catalog by region and by node, with the loads that nodes have reported. Keeping
// it up costs time only for the tables that changed.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "protocol/model/node_call.hpp"

namespace troupe {

struct region_place {
    table_entry_ptr table;
    std::size_t index = 0;
    std::string snapshot; ///< Empty for a region of a table.

    const region_descriptor& region() const {
        return table->regions[index];
    }

    bool serves() const {
        return snapshot.empty() && table->enabled && region().assigned;
    }
};

struct node_tally {
    std::set<region_id> regions; ///< Those of which it has a copy.
    std::uint64_t primaries = 0;
    std::uint64_t catching_up = 0;
    std::uint64_t bytes = 0;
    std::uint64_t operations = 0; ///< Each second, on the regions that it leads.
};

class census {
public:
    /// Gives the regions that came, went or changed, or whose table's schema or state did.
    std::vector<region_id> update(const catalog& contents);

    /// The region must exist.
    void measure(const region_load& load);

    std::optional<region_place> find(region_id region) const;

    /// Nothing until it has been reported.
    std::optional<region_load> load_of(region_id region) const;

    const node_tally& of(node_id node) const;

    /// Each second, in the whole cluster.
    std::uint64_t operations() const {
        return operations_;
    }

private:
    struct owner {
        table_entry_ptr table;
        std::string snapshot;
    };

    struct record {
        const owner* holder = nullptr;
        std::size_t index = 0;
        std::optional<region_load> load;
    };

    void replace(owner& holder, const table_entry_ptr& next, std::vector<region_id>& changed);

    /// `sign` is 1 to add the region to its nodes' tallies, and -1 to take it out.
    void count(const region_descriptor& region, int sign);
    void count_load(const region_descriptor& region, int sign);

    std::map<table_name, owner> tables_;
    std::map<std::string, owner> snapshots_;
    std::unordered_map<region_id, record> records_;
    std::unordered_map<node_id, node_tally> nodes_;
    std::uint64_t operations_ = 0;
};

} // namespace troupe
