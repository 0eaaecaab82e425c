// Checks on the errors that a piece of work throws.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "protocol/model/error.hpp"

namespace troupe {

/// The `error` that the work threw, if any.
inline std::optional<error> failure_of(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const error& failure) {
        return failure;
    }
}

inline bool reports(const std::optional<error>& failure, error_code code, std::string_view text) {
    return failure && failure->code() == code &&
           std::string_view(failure->what()).find(text) != std::string_view::npos;
}

} // namespace troupe
