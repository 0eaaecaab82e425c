// The writes that a `CellSet`, a raw value or a path asks for. Everything here throws `error`
// (invalid_argument) for what does not fit.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/model/request.hpp"
#include "protocol/rest/cell_set_reader.hpp"

namespace troupe::rest {

/// What the `check` parameter names.
enum class write_kind : std::uint8_t { put, check_and_put, check_and_delete, append, increment };

write_kind read_write_kind(std::string_view check);

/// For a put, one write for each row. Every other kind takes exactly one row.
std::vector<operation> read_writes(std::string_view body, format form, write_kind kind,
                                   const cell_defaults& defaults);

write put_of(std::string row, std::string_view column, stamp at, std::string_view value);

/// Of the columns and families, or of the whole row if there are none, up to and including `until`.
write delete_of(std::string row, std::span<const std::string> columns, stamp until);

} // namespace troupe::rest
