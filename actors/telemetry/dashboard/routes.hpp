// Which path gives which panel.
#pragma once

#include <string_view>
#include <vector>

#include "actors/telemetry/panels/panel.hpp"

namespace troupe::telemetry {

struct route {
    json::object (*panel)(const scene&, const arguments&);
    std::vector<std::string_view> parameters;
};

/// Null if there is none.
const route* route_at(std::string_view path);

http::response json_response(const json::object& body);

} // namespace troupe::telemetry
