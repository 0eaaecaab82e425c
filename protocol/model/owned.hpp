// Ownership of what a C library hands out, as in `owned<SSL, SSL_free>`.
#pragma once

#include <memory>

namespace troupe {

template <auto Release>
struct releaser {
    void operator()(auto* held) const {
        Release(held);
    }
};

template <class Resource, auto Release>
using owned = std::unique_ptr<Resource, releaser<Release>>;

} // namespace troupe
