// What the backup commands share: retries, and wording.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "protocol/model/error.hpp"

namespace troupe::backup {

/// Runs `work` again after each failure that may pass, until they have gone on for `patience`. A
/// try that lasts much longer has made progress, and starts that time anew.
void persist(std::chrono::milliseconds patience, const std::function<void()>& work,
             const std::stop_token& stop = {});

/// Damage is reported with advice for a node's operator. This gives it other advice.
error with_advice(const error& failure, std::string_view advice);

/// Such as `1.5 GB`.
std::string size_text(std::uint64_t bytes);

} // namespace troupe::backup
