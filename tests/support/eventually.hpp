// Waiting for what another process or thread brings about.
#pragma once

#include <chrono>
#include <functional>
#include <thread>

#include "protocol/model/error.hpp"

namespace troupe {

/// Whether the condition comes to hold in time. One that throws `error` does not hold yet.
[[nodiscard]] inline bool eventually(const std::function<bool()>& condition,
                                     std::chrono::seconds patience = std::chrono::seconds(120)) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    do {
        if (const auto holds = attempt(condition); holds.ok() && holds.value()) {
            return true;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    } while (std::chrono::steady_clock::now() < deadline);
    return false;
}

} // namespace troupe
