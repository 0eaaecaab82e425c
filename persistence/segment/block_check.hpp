// Whether bytes from outside are a block. `block` reads its own without any bounds check.
#pragma once

#include <cstddef>
#include <string_view>

#include "persistence/segment/segment_index.hpp"

namespace troupe {

/// Whether reads stay within the bytes, and find rows and columns in the order that the index
/// states for this block and the next. Takes time in proportion to the bytes.
bool is_well_formed_block(std::string_view bytes, const segment_index& index, std::size_t number);

} // namespace troupe
