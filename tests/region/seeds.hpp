// TROUPE_SEEDS=FIRST or FIRST-LAST chooses the seeds of the random tests.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <utility>

namespace troupe {

/// The first and the last.
inline std::pair<unsigned, unsigned> chosen_seeds(const char* usual) {
    const char* given = std::getenv("TROUPE_SEEDS"); // NOLINT(concurrency-mt-unsafe)
    std::istringstream text(given == nullptr ? usual : given);
    unsigned first = 0;
    unsigned last = 0;
    (text >> first).ignore() >> last;
    return {first, std::max(first, last)};
}

} // namespace troupe
