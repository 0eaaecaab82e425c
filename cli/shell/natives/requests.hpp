// The model's data requests, from the records that the Ruby commands have checked and built.
#pragma once

#include "cli/shell/cell_printer.hpp"
#include "cli/shell/value.hpp"
#include "protocol/model/request.hpp"

namespace troupe::shell {

get read_get(const value& request);
scan read_scan(const value& request);
cell_format read_format(const value& request);

/// A write of at most one cell, to the given row.
write read_write(const value& request, std::string_view row);

} // namespace troupe::shell
