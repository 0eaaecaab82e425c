#pragma once

#include <memory>

#include "persistence/read/cursor.hpp"
#include "persistence/segment/block_supply.hpp"

namespace troupe {

/// The arguments must outlive the cursor.
std::unique_ptr<cursor> make_segment_cursor(const segment_slice& slice, const family_schema& family,
                                            const sequence& mark, block_supply& supply);

} // namespace troupe
