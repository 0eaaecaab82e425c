// JSON Lines: an object a row. Bytes that are not UTF-8 are written `{"$base64":"..."}`.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "cli/transfer/row_reader.hpp"
#include "protocol/json/value.hpp"

namespace troupe::transfer {

/// A string gives its bytes, null no cell, and anything else its JSON text, numbers as written.
void read_json_lines(input& file, const import_options& options, row_sink& sink);

/// Each record is one object, whose key is the member that the options name.
std::unique_ptr<record_reader> make_json_records(const import_options& options, row_sink& sink);

} // namespace troupe::transfer
