// The dashboard's files, which the build puts into the program.
#pragma once

#include <optional>
#include <string_view>

#include "actors/gateway/http/message.hpp"

namespace troupe::telemetry {

/// Nothing if the path names no file.
std::optional<http::response> page_at(std::string_view path);

} // namespace troupe::telemetry
