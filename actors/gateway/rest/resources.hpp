// The resources of the REST interface. Each serves every method of its path, and either answers
// through `asked.reply`, now or later, or throws `refusal` or `error`.
#pragma once

#include <string>
#include <string_view>

#include "actors/gateway/rest/call.hpp"
#include "actors/gateway/rest/url.hpp"

namespace troupe::rest {

// cluster_resources.cpp
void serve_version(call& asked);
void serve_cluster_version(call& asked);
void serve_status(call& asked);
void serve_regions(call& asked, const table_name& table);

// catalog_resources.cpp

/// Of all tables if `name_space` is empty.
void serve_table_list(call& asked, const std::string& name_space);
void serve_namespace_list(call& asked);
void serve_namespace(call& asked, const std::string& name);
void serve_existence(call& asked, const table_name& table);
void serve_schema(call& asked, const table_name& table);

// row_resources.cpp. Their paths are still percent-encoded.
void serve_rows(call& asked, const table_name& table, std::string_view path);
void serve_multiget(call& asked, const table_name& table, std::string_view columns);

// scan_resources.cpp
void serve_scan(call& asked, const table_name& table, const std::string& prefix);
void open_scanner(call& asked, const table_name& table);
void serve_scanner(call& asked, std::string_view id);

/// Answers a GET of a path that names several rows.
void read_range(call& asked, const table_name& table, scan wanted, media_type type);

} // namespace troupe::rest
