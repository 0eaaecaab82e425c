// The operator's commands: `troupe status`, `drain`, `remove` and `check`. Each returns its exit
// status, which is 2 if it found something amiss, and throws `error` if it could not do its work.
#pragma once

#include <optional>
#include <string>

#include "actors/client/client.hpp"

namespace troupe {

struct operate_options {
    client_options connection;
    std::string node;                 ///< For `drain` and `remove`.
    std::optional<std::string> table; ///< For `check`.
    bool cancel = false;              ///< For `drain`.
    bool no_wait = false;             ///< For `drain`.
};

int run_status(const operate_options& options);
int run_drain(const operate_options& options);
int run_remove(const operate_options& options);
int run_check(const operate_options& options);

} // namespace troupe
