// The checksum of everything on disk.
#pragma once

#include <cstdint>
#include <string_view>

namespace troupe {

/// XXH3, 64 bits. Seed it with where the bytes belong, so that misplaced ones fail too.
std::uint64_t checksum(std::string_view bytes, std::uint64_t seed);

} // namespace troupe
