// Checks the pieces of a load and writes them as segments. It blocks on the disk, and is used by
// one thread at a time.
#pragma once

#include <memory>
#include <string>

#include "actors/region/staged_load.hpp"
#include "persistence/segment/segment_writer.hpp"
#include "protocol/model/row.hpp"

namespace troupe {

class load_writer {
public:
    load_writer(segment_store& segments, key_range range)
        : segments_(segments), range_(std::move(range)) {}

    /// Throws `error` for cells that the region cannot take.
    void add(const row_list& piece, const table_schema& schema);

    /// The caller must stage or discard them.
    loaded_segments finish();

    /// Removes all that it has written and not handed over.
    void discard();

    /// The highest sequence that a cell has stated.
    sequence highest_rank() const {
        return highest_rank_;
    }

private:
    bool steps_back(std::string_view row, const cell& next) const;
    void start_segment(const family_schema& family);
    void end_segment();
    void enter_row(std::string_view row);
    void add_cell(cell added);

    segment_store& segments_;
    key_range range_;
    loaded_segments written_;
    sequence highest_rank_{};

    std::unique_ptr<segment_writer> output_;
    family_id family_{};
    std::string row_;
    bool row_has_cells_ = false;
    cell last_;
    std::string last_qualifier_; ///< Between pieces, that of `last_`.
};

} // namespace troupe
