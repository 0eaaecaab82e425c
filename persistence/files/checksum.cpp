#include "persistence/files/checksum.hpp"

#ifdef __x86_64__
#include <xxh_x86dispatch.h> // Gives the same names to the widest code that the processor runs.
#else
#include <xxhash.h>
#endif

namespace troupe {

std::uint64_t checksum(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

} // namespace troupe
