// Writes that put cells somewhere else exactly as they were stored: stamps, markers and all.
#pragma once

#include <string_view>

#include "protocol/model/write.hpp"

namespace troupe {

/// Adds a put or a marker to a write of that one row, which is answered only once it is durable.
void add_stored_cell(write& to, std::string_view row, const cell& stored);

} // namespace troupe
