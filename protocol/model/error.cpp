#include "protocol/model/error.hpp"

#include <cstdlib>
#include <iostream>

namespace troupe {

void invariant_broken(const char* what) {
    std::cerr << "troupe: internal error, expected that " << what << '\n';
    std::abort();
}

} // namespace troupe
