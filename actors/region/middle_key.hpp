#pragma once

#include <optional>
#include <string>

#include "persistence/read/store_view.hpp"

namespace troupe {

/// A row that has about half of the view's stored bytes before it, and at least one row. Nothing
/// if the segments have too few blocks or rows. Reads only their indexes.
std::optional<std::string> middle_key(const store_view& view);

} // namespace troupe
