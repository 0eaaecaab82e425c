// Starts the client actor.
#pragma once

#include "actors/client/client_actor.hpp"
#include "actors/client/engine/channel_maker.hpp"
#include "actors/runtime/runtime.hpp"

namespace troupe::engine {

/// Throws `error` for a bad address.
channel_maker native_wire(const client_options& options);

/// `connected` is told whether a node has answered.
client_actor spawn_client(runtime& loops, const client_options& options, const channel_maker& wire,
                          callback<done> connected);

} // namespace troupe::engine
