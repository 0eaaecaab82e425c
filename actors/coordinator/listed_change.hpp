// A change that the catalog lists while it is prepared. For that long, nodes keep the regions that
// are derived for it, and hold those that it asks them to hold.
#pragma once

#include <map>
#include <vector>

#include "actors/coordinator/node_calls.hpp"

namespace troupe {

class listed_change {
public:
    explicit listed_change(coordination& shared);

    change_id id() const {
        return id_;
    }

    /// Lists the change, and then runs `steps`. However they end, the change is unlisted.
    job<> run(std::vector<region_id> targets, job<> steps);

    /// Asks the regions' primaries to hold them. Throws `setback` if another change holds one.
    job<> hold(std::vector<region_id> regions, std::chrono::seconds limit);

    /// The last entry of each region that is held.
    const std::map<region_id, sequence>& last_entries() const {
        return last_entries_;
    }

    /// Throws the failure of the first hold that failed.
    void check_all_held() const;

    /// Whether the region was held, and is still in that epoch.
    bool holds(const catalog_draft& draft, region_id region) const;

    /// Throws `setback` unless every region that was to be held still is.
    void check_holds(const catalog_draft& draft) const;

    /// Unlists the change in the same write.
    job<> commit(catalog_edit edit);

private:
    coordination& shared_;
    change_id id_;
    std::map<region_id, epoch> asked_;
    std::map<region_id, sequence> last_entries_;
    std::optional<error> failed_hold_;
    bool committed_ = false;
};

} // namespace troupe
