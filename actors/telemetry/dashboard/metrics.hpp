// A node's own numbers in Prometheus's text format. No label grows with tables, regions or keys.
#pragma once

#include <string>

#include "actors/telemetry/history/node_record.hpp"

namespace troupe::telemetry {

std::string prometheus_text(const node_record& record);

} // namespace troupe::telemetry
