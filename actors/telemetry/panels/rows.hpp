// The table browser: one page of a scan, with what is large cut short.
#pragma once

#include "actors/gateway/tables/table_scanner.hpp"
#include "actors/telemetry/panels/panel.hpp"

namespace troupe::telemetry {

struct browse_request {
    table_name table;
    troupe::scan scan;
    scan_portion portion;
};

/// Throws `error` for a bad parameter.
browse_request read_browse_request(std::string_view query);

json::object rows_panel(const scanned_rows& found);

} // namespace troupe::telemetry
