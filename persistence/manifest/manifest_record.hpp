// The manifest's edits as bytes.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "persistence/manifest/manifest.hpp"

namespace troupe {

/// Each region's holding. In an edit, null forgets the region.
using holding_map = std::map<region_id, std::shared_ptr<const holding>>;

std::string encode_manifest_record(const holding_map& edit);

/// Throws `error` (invalid_argument) if the record is malformed.
holding_map decode_manifest_record(std::string_view record);

} // namespace troupe
