// Which cells a flush or compaction keeps.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "persistence/read/delete_tracker.hpp"

namespace troupe {

/// Takes the cells of a row in order.
class retention {
public:
    /// `purge` says that the cells are all that the family has in segments, so that markers can go.
    retention(const family_settings& settings, stamp now, bool purge, stamp earliest_put);

    bool keeps_plain_runs() const {
        return oldest_unexpired_ == stamp{0};
    }

    void start_row();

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
    stamp now_;
    bool purge_;
    stamp earliest_put_;
    stamp oldest_unexpired_;
    delete_tracker deletes_;

    std::string column_;
    bool in_column_ = false;
    bool column_closed_ = false;
    bool column_deleted_ = false;
    std::uint32_t versions_ = 0;
    std::pair<stamp, cell_type> last_kept_;
};

} // namespace troupe
