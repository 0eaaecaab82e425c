#include "actors/gateway/rest/gateway.hpp"

#include <fmt/core.h>

#include "actors/gateway/rest/resources.hpp"

namespace troupe {

namespace rest {

namespace {

/// Names are compared before they are decoded, so `%73chema` is a row.
void route_within_table(call& asked, const table_name& table, std::string_view path) {
    std::string_view rest = path;
    const std::string_view first = take_segment(rest);
    if (first == "schema" && rest.empty()) {
        serve_schema(asked, table);
    } else if (first == "exists" && rest.empty()) {
        serve_existence(asked, table);
    } else if (first == "regions" && rest.empty()) {
        serve_regions(asked, table);
    } else if (first == "scanner" && rest.empty()) {
        open_scanner(asked, table);
    } else if (first == "scanner") {
        serve_scanner(asked, take_segment(rest));
    } else if (first == "multiget") {
        serve_multiget(asked, table, take_segment(rest));
    } else if (path.ends_with('*') && path.find("*/") == path.npos) {
        serve_scan(asked, table, http::percent_decode(path.substr(0, path.size() - 1)));
    } else {
        serve_rows(asked, table, path);
    }
}

void route(call& asked) {
    std::string_view path = std::string_view(asked.request().path).substr(1);
    const std::string_view first = take_segment(path);
    std::string_view rest = path;
    const std::string_view second = take_segment(rest);
    const bool lists_tables = rest == "tables" || rest == "tables/";

    if (asked.is("OPTIONS")) {
        // Hadoop's clients log in by it.
        asked.reply({.headers = {{"Allow", "GET, HEAD, PUT, POST, DELETE, OPTIONS"}}});
    } else if (first.empty() && path.empty()) {
        serve_table_list(asked, {});
    } else if (first == "version" && rest.empty() && (second.empty() || second == "rest")) {
        serve_version(asked);
    } else if (first == "version" && rest.empty() && second == "cluster") {
        serve_cluster_version(asked);
    } else if (first == "status" && rest.empty() && second == "cluster") {
        serve_status(asked);
    } else if (first == "namespaces" && path.empty()) {
        serve_namespace_list(asked);
    } else if (first == "namespaces" && lists_tables && asked.is("GET")) {
        serve_table_list(asked, http::percent_decode(second));
    } else if (first == "namespaces" && (rest.empty() || lists_tables)) {
        serve_namespace(asked, http::percent_decode(second));
    } else if (first.empty() || first == "namespaces" || path.empty()) {
        throw refusal{404, fmt::format("there is nothing at {}; paths are such as /TABLE/ROW, "
                                       "/TABLE/* and /TABLE/schema, and / lists the tables",
                                       quote(asked.request().path))};
    } else {
        route_within_table(asked, table_name::parse(http::percent_decode(first)), path);
    }
}

void handle(const std::shared_ptr<gateway_state>& state, http::request& request,
            const http::responder& respond) {
    try {
        const auto own = acting_as(state, request.principal);
        call asked(own, request, respond);
        route(asked);
    } catch (const refusal& refused) {
        http::response answer = http::text_response(refused.status, refused.message);
        answer.headers = refused.headers;
        respond(std::move(answer));
    }
}

} // namespace

} // namespace rest

rest_gateway::rest_gateway(runtime& loops, const rest_options& options,
                           const std::function<service&(event_loop&)>& service_of)
    : tables_(loops, service_of, {.user = "rest"}) {
    const auto scanners = std::make_shared<rest::scanner_table>(rest::scanner_limits);
    std::vector<std::shared_ptr<rest::gateway_state>> states;
    states.reserve(loops.size());
    for (std::size_t index = 0; index < loops.size(); ++index) {
        states.push_back(std::make_shared<rest::gateway_state>(tables_.on(loops.loop(index)),
                                                               options.server, scanners));
    }

    http::server_options server{.guard = {options.host_names}, .gate = options.gate};
    run_and_wait(loops.loop(0), [&] {
        server.max_body_size = states.front()->tables().limits().max_request_size;
    });
    listener_ = http::serve(loops, options.port, std::move(server),
                            [states](const connection& link) -> http::handler {
                                return std::bind_front(rest::handle, states[link.loop().index()]);
                            });
}

} // namespace troupe
