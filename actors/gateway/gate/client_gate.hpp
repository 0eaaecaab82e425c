// Bounds what all the clients' connections hold together: descriptors, unfinished requests and
// unread replies. Nobody is turned away, since one client could then shut out the rest. Room is
// made by closing the connections that have done least with it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "actors/runtime/connection.hpp"

namespace troupe {

struct gate_limits {
    std::size_t connections = 0;
    std::size_t held_bytes = 0;
    /// On each loop, one connection may hold this much besides.
    std::size_t largest_exchange = 0;
};

/// Shared by the listeners of one runtime, and by its loops.
class client_gate {
public:
    client_gate(std::size_t loops, gate_limits limits,
                std::shared_ptr<const request_budget> budget = nullptr);

    /// Makes the same sessions, and counts their connections. A null gate bounds nothing.
    static session_factory guard(const std::shared_ptr<client_gate>& gate,
                                 session_factory make_session);

    /// How large a scan's page may be. Each connection is served even when the budget is spent, so
    /// pages must be small then.
    std::uint64_t page_bytes(std::uint64_t asked) const;

private:
    class roll;
    class counted_session;

    std::vector<std::shared_ptr<roll>> rolls_; ///< One for each loop.
    std::shared_ptr<const request_budget> budget_;
};

} // namespace troupe
