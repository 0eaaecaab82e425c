// The next catalog while it is being edited. Nothing is copied until it is changed.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors/coordinator/census.hpp"

namespace troupe {

class catalog_draft {
public:
    /// `regions` is the census of `base`.
    catalog_draft(catalog_ptr base, const census& regions)
        : base_(std::move(base)), regions_(regions) {}

    const catalog& view() const {
        return next_ ? *next_ : *base_;
    }

    catalog& edit();

    /// A single node need not store an edit of these alone.
    std::map<change_id, std::vector<region_id>>& edit_changes();

    /// Throws `error` (table_not_found).
    table_entry& edit_table(const table_name& name);

    /// Nothing if the region is gone, or was made in this draft. Drop it before the next edit, or
    /// its table is copied again.
    std::optional<region_place> find(region_id region) const;

    /// `find` must know it.
    void replace(region_descriptor region);

    /// Null if nothing was edited.
    const std::shared_ptr<catalog>& result() const {
        return next_;
    }

    bool changes_only() const {
        return changes_only_;
    }

    std::vector<std::string> events; ///< For the log, once the draft is stored.

private:
    catalog_ptr base_;
    const census& regions_;
    std::shared_ptr<catalog> next_;
    bool changes_only_ = true;
};

} // namespace troupe
