// Where a host is, found without blocking the caller.
#pragma once

#include <chrono>
#include <future>
#include <optional>
#include <string>

#include "actors/runtime/endpoint.hpp"

namespace troupe::peer {

class host_lookup {
public:
    host_lookup(std::string host, std::uint16_t port);

    /// The latest answer, if there has been one. Asks anew if that is a few seconds old, since a
    /// name may move.
    const std::optional<endpoint>& find();

    bool is_asking() const {
        return pending_.valid();
    }

private:
    std::string host_;
    std::uint16_t port_;
    std::optional<endpoint> found_;
    std::future<endpoint> pending_;
    std::chrono::steady_clock::time_point next_question_;
};

} // namespace troupe::peer
