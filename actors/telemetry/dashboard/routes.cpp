#include "actors/telemetry/dashboard/routes.hpp"

#include <map>

#include <boost/json/serialize.hpp>

namespace troupe::telemetry {

const route* route_at(std::string_view path) {
    using enum keys_of;
    static const std::map<std::string_view, route> routes = {
        {"/api/health", {health_panel, no_table, {}}},
        {"/api/nodes", {nodes_panel, no_table, {}}},
        {"/api/peers", {peers_panel, no_table, {}}},
        {"/api/events", {events_panel, permitted_tables, {}}},
        {"/api/slow-requests", {slow_panel, permitted_tables, {}}},
        {"/api/operations", {operations_panel, no_table, {"range"}}},
        {"/api/storage", {storage_panel, no_table, {"range"}}},
        {"/api/actors", {actors_panel, no_table, {"range"}}},
        {"/api/tables", {tables_panel, no_table, {}}},
        {"/api/regions", {regions_panel, named_table, {"table", "start", "limit"}}},
        {"/api/locate", {locate_panel, named_table, {"table", "row"}}},
        {"/api/heatmap", {heatmap_panel, named_table, {"table", "range"}}},
        {"/api/hot-rows", {hot_rows_panel, named_table, {"table", "range"}}},
    };
    const auto found = routes.find(path);
    return found != routes.end() ? &found->second : nullptr;
}

void route::check(std::string_view path, const viewer& caller, const arguments& asked) const {
    if (shown == keys_of::named_table && !asked.text("table").empty()) {
        caller.require(path, rights_to_keys, scope::of(asked.table()));
    }
}

http::response json_response(const json::object& body) {
    return {.content_type = "application/json",
            .body = json::serialize(body) + '\n',
            .headers = {{"Cache-Control", "no-store"}}};
}

} // namespace troupe::telemetry
