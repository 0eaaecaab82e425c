// Accepts TCP connections, spreads them over the loops, and gives each a protocol session.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "actors/runtime/connection.hpp"
#include "actors/runtime/request_budget.hpp"
#include "actors/runtime/runtime.hpp"

namespace troupe {

struct listener_options {
    std::string address = "127.0.0.1";
    std::uint16_t port = 0; ///< Zero for any free one.
    connection_options connections;
    bool first_loop_only = false;
};

/// Made and destroyed off the loops, while they run.
class listener {
public:
    /// Throws `error` (unavailable) if the port is busy or the address is not this machine's.
    listener(runtime& loops, const listener_options& options, session_factory make_session);

    /// Closes the port and its connections. No session gets input after this.
    ~listener();

    listener(const listener&) = delete;
    listener& operator=(const listener&) = delete;

    std::uint16_t port() const;

private:
    class acceptor;

    runtime& loops_;
    std::shared_ptr<acceptor> acceptor_;
};

} // namespace troupe
