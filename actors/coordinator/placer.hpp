// Chooses nodes for new copies and primaries. It remembers its choices, so that many made for one
// write of the catalog are spread. Make one for each write.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <unordered_map>

#include "actors/coordinator/coordination.hpp"

namespace troupe {

/// How many copies a node fetches at a time, unless a region cannot take writes without one.
inline constexpr std::uint64_t most_catching_up = 8;

class placer {
public:
    enum class purpose : std::uint8_t {
        empty_regions, ///< They are spread evenly, whatever the nodes hold already.
        urgent_copies,
        paced_copies, ///< A node that has its fill of copies to fetch gets none.
    };

    placer(const roster& nodes, const census& regions, purpose aim);

    /// A usable node with no copy of the region: the emptiest of the zones that hold the fewest.
    std::optional<node_id> choose_for_copy(const region_descriptor& region);

    /// The one that leads the least. There must be a candidate.
    node_id choose_primary(std::span<const node_id> candidates);

private:
    /// Copies given, copies held, a number that scatters ties, and the node.
    using rank = std::tuple<std::uint64_t, std::uint64_t, std::uint64_t, node_id>;

    struct zone {
        std::size_t usable = 0;
        std::set<rank> open;
    };

    void offer(node_id node);

    const roster& nodes_;
    const census& regions_;
    purpose aim_;
    std::map<std::string, zone> zones_; ///< Filled when first needed.
    std::unordered_map<node_id, std::uint64_t> copies_given_;
    std::unordered_map<node_id, std::uint64_t> primaries_given_;
};

/// Gives new regions their copies, all in sync. Throws `error` (unavailable) if too few nodes are
/// up for them to be safe.
void place_empty_regions(coordination& shared, const catalog& contents, const table_schema& schema,
                         std::span<region_descriptor> regions);

/// Mixes the bits, for an order that is arbitrary and yet the same in every run.
std::uint64_t scatter(std::uint64_t number);

} // namespace troupe
