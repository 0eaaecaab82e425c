#pragma once

#include "persistence/manifest/manifest.hpp"

namespace troupe {

/// Adds what `source` holds within `range`. Neighbours' parts of one segment stay apart.
void inherit(holding& heir, const holding& source, const key_range& range);

} // namespace troupe
