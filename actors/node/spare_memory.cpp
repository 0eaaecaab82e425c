#include "actors/node/spare_memory.hpp"

#include <mimalloc.h>

// Weak, since only the server program links mimalloc, and not when it is built with a sanitizer.
#pragma weak mi_collect

namespace troupe {

void release_spare_memory() {
    if (&mi_collect != nullptr) {
        mi_collect(true);
    }
}

} // namespace troupe
