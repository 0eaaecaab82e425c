// The one access check: on each loop, a `service` that passes on to the node's what the request's
// principal may do, and refuses the rest. Every gateway is given these in place of the node's own.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "actors/node/service.hpp"
#include "actors/runtime/runtime.hpp"

namespace troupe::security {

struct policy;

class guards {
public:
    guards(runtime& loops, const std::function<service&(event_loop&)>& service_of,
           const std::shared_ptr<const policy>& rules);

    /// It is valid until the loop stops.
    service& on(const event_loop& loop) const {
        return *guards_[loop.index()];
    }

private:
    std::vector<service*> guards_;
};

} // namespace troupe::security
