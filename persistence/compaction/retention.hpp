// Which cells a flush or compaction keeps.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "persistence/compaction/lasting_versions.hpp"
#include "persistence/read/delete_tracker.hpp"

namespace troupe {

struct retention_terms {
    stamp now{};
    /// Set if the cells are all that the family has from the writes up to this one. The markers of
    /// purges that go no further are then dropped.
    std::optional<sequence> complete_through;
    bool replicated = false; ///< Other copies trim their versions at other times.
    /// The latest stamp of a version marker in the segments that are older than the cells.
    stamp older_version_deletes{0};
};

/// Takes the cells of a row in order.
class retention {
public:
    /// The purges must outlive it.
    retention(const family_settings& settings, std::span<const purge_mark> purges,
              const retention_terms& terms);

    bool keeps_plain_runs() const {
        return oldest_unexpired_ == stamp{0};
    }

    /// The key must last until the next row.
    void start_row(std::string_view row);

    /// The cell to write in its place, if any.
    std::optional<cell> keep(const cell& candidate);

    /// Nothing more of the current column will be kept.
    bool can_skip_column() const {
        return column_closed_ && !column_.empty();
    }

private:
    bool keeps_marker(const cell& marker);

    bool keeps_version(const cell& candidate);

    family_settings settings_;
    retention_terms terms_;
    stamp oldest_unexpired_;
    delete_tracker deletes_;
    std::optional<lasting_versions> lasting_;

    std::string column_;
    bool in_column_ = false;
    bool column_closed_ = false;
    bool column_deleted_ = false;
    std::uint32_t versions_ = 0;
    std::pair<stamp, cell_type> last_kept_;
};

} // namespace troupe
