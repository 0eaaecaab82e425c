// Serves the native wire: decodes each frame, hands it to the loop's service, encodes the reply.
#pragma once

#include <functional>
#include <memory>

#include "actors/gateway/gate/client_gate.hpp"
#include "actors/node/service.hpp"
#include "actors/runtime/listener.hpp"

namespace troupe {

/// Serves until the listener is destroyed. `service_of` is called on the loop that it is given.
/// Throws `error` if the port cannot be had.
std::unique_ptr<listener> serve_native(runtime& loops, const listener_options& options,
                                       std::function<service&(event_loop&)> service_of,
                                       const std::shared_ptr<client_gate>& gate = nullptr);

} // namespace troupe
