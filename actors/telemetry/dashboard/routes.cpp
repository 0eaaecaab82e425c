#include "actors/telemetry/dashboard/routes.hpp"

#include <map>

#include <boost/json/serialize.hpp>

namespace troupe::telemetry {

const route* route_at(std::string_view path) {
    static const std::map<std::string_view, route> routes = {
        {"/api/health", {health_panel, {}}},
        {"/api/nodes", {nodes_panel, {}}},
        {"/api/events", {events_panel, {}}},
        {"/api/slow-requests", {slow_panel, {}}},
        {"/api/operations", {operations_panel, {"range"}}},
        {"/api/storage", {storage_panel, {"range"}}},
        {"/api/actors", {actors_panel, {"range"}}},
        {"/api/tables", {tables_panel, {}}},
        {"/api/regions", {regions_panel, {"table", "start", "limit"}}},
        {"/api/locate", {locate_panel, {"table", "row"}}},
        {"/api/heatmap", {heatmap_panel, {"table", "range"}}},
        {"/api/hot-rows", {hot_rows_panel, {"table", "range"}}},
    };
    const auto found = routes.find(path);
    return found != routes.end() ? &found->second : nullptr;
}

http::response json_response(const json::object& body) {
    return {.content_type = "application/json",
            .body = json::serialize(body) + '\n',
            .headers = {{"Cache-Control", "no-store"}}};
}

} // namespace troupe::telemetry
