#pragma once

#include <span>
#include <string>
#include <string_view>

#include "protocol/model/schema.hpp"

namespace troupe {

/// Returns the compressed bytes, held in `scratch`, or `bytes` itself if they would not be fewer.
std::string_view compress(compression method, std::string_view bytes, std::string& scratch);

/// False unless `bytes` decompress to exactly the size of `into`.
bool decompress(compression method, std::string_view bytes, std::span<char> into);

} // namespace troupe
