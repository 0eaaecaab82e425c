#include "actors/feed/shipment.hpp"

#include <algorithm>

namespace troupe::feed {

parcel packer::pack(const shipment& source) {
    const table_schema& schema = *source.schema;
    parcel packed{schema.name};
    if (source.must_announce) {
        packed.changes.push_back({.kind = change_kind::restarted,
                                  .time = source.region.began,
                                  .row = source.region.range.start,
                                  .end = source.region.range.end});
    }
    std::vector<std::string_view> taken;
    for (const family_schema& family : schema.families) {
        if (peer_.takes(schema.name, family)) {
            taken.emplace_back(family.name);
        }
    }
    const auto is_taken = [&](const cell& each) {
        return std::ranges::find(taken, each.family) != taken.end();
    };
    for (checked_reader in(source.page->changes); !in.rest().empty();) {
        change next = change::read(in);
        if (!std::ranges::all_of(next.cells, is_taken)) {
            cell_list& kept = narrowed_.emplace_back();
            for (const cell& each : next.cells) {
                if (is_taken(each)) {
                    kept.add(each);
                }
            }
            next.cells = kept.span();
        }
        if (next.kind != change_kind::write || !next.cells.empty()) {
            packed.changes.push_back(next);
        }
    }
    return packed;
}

} // namespace troupe::feed
