#pragma once

#include "persistence/manifest/manifest.hpp"

namespace troupe {

/// Adds what `source` holds within `range`. Neighbours' parts of one segment stay apart.
/// Without `keeps_changes` it leaves out the change feed.
void inherit(holding& heir, const holding& source, const key_range& range,
             bool keeps_changes = false);

} // namespace troupe
