// Merges memstores or segments into a new segment: the work of both a flush and a compaction.
#pragma once

#include <stop_token>

#include "persistence/compaction/retention.hpp"
#include "persistence/read/store_view.hpp"
#include "persistence/segment/segment_writer.hpp"

namespace troupe {

/// Blocks on the disk. False if it was stopped.
bool rewrite(const family_view& inputs, const retention_terms& terms, segment_writer& output,
             const std::stop_token& stop = {});

/// Takes cells as a `segment_writer` does.
class cell_output {
public:
    virtual ~cell_output() = default;
    virtual void add(std::string_view row, const cell& added) = 0;
    virtual void finish_row(std::string_view row) = 0;
    virtual void add_row(std::string_view row, const cell_run& cells) = 0;
};

/// The same merge, for cells that go elsewhere than into a segment.
void rewrite(const family_view& inputs, const retention_terms& terms, cell_output& output);

} // namespace troupe
