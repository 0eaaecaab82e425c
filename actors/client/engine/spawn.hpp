// Starts the client actor.
#pragma once

#include "actors/client/client_actor.hpp"
#include "actors/runtime/runtime.hpp"

namespace troupe::engine {

/// `connected` is told whether a node has answered. Throws `error` for a bad address.
client_actor spawn_client(runtime& loops, const client_options& options, callback<done> connected);

} // namespace troupe::engine
