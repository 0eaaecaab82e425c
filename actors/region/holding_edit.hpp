// A change to one region's part of the manifest.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "persistence/segment/segment_store.hpp"

namespace troupe {

/// Commits what `edit` makes of the region's holding, which is empty if it has none yet. `written`
/// is as for `segment_store::commit`. Blocks on the disk.
template <class Edit>
void edit_holding(segment_store& segments, region_id region,
                  const std::vector<std::shared_ptr<const segment>>& written, const Edit& edit) {
    segments.commit(written, [&] {
        const auto found = segments.records().find(region);
        holding next = found ? *found : holding{};
        edit(next);
        return manifest_edit{{region, std::move(next)}};
    });
}

} // namespace troupe
