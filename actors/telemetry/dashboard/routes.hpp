// Which path gives which panel.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "actors/telemetry/panels/panel.hpp"

namespace troupe::telemetry {

/// Whose row keys a panel shows.
enum class keys_of : std::uint8_t {
    named_table,      ///< Checked before it is made. With no name, it chooses among permitted ones.
    permitted_tables, ///< It leaves out the others itself.
    no_table,
};

struct route {
    json::object (*panel)(const scene&, const arguments&);
    keys_of shown;
    std::vector<std::string_view> parameters;

    /// Throws `error` (access_denied).
    void check(std::string_view path, const viewer& caller, const arguments& asked) const;
};

/// Null if there is none.
const route* route_at(std::string_view path);

http::response json_response(const json::object& body);

} // namespace troupe::telemetry
