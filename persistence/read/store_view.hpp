// A region's memstores and segments at one moment. A flush or compaction makes a new view, and
// reads that hold the old one go on undisturbed.
#pragma once

#include <memory>
#include <vector>

#include "persistence/memstore/memstore.hpp"
#include "persistence/read/purge_mark.hpp"
#include "persistence/segment/segment.hpp"
#include "protocol/model/schema.hpp"

namespace troupe {

struct family_view {
    const family_schema* family = nullptr; ///< In the view's schema.
    /// Oldest first. Only the last can still be written to.
    std::vector<std::shared_ptr<memstore>> memstores;
    std::vector<segment_slice> segments; ///< Oldest first.
    purge_list purges;                   ///< Those whose markers may still be here.
};

struct store_view {
    std::shared_ptr<const table_schema> schema;
    std::vector<family_view> families; ///< As in the schema.

    /// Null if the schema has no such family.
    const family_view* find(family_id id) const {
        for (const family_view& each : families) {
            if (each.family->id == id) {
                return &each;
            }
        }
        return nullptr;
    }
};

using store_view_ptr = std::shared_ptr<const store_view>;

[[noreturn]] void throw_family_not_found(const table_schema& schema, std::string_view family);

} // namespace troupe
