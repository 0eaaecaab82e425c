#include "persistence/read/page_writer.hpp"

#include <fmt/core.h>

#include "protocol/model/error.hpp"

namespace troupe {

void page_writer::throw_row_too_large(std::string_view row) const {
    throw error(error_code::too_large,
                fmt::format("row {} is larger than the {} bytes that one reply may hold; ask for "
                            "fewer columns, or scan it in batches or partial rows",
                            quote(row), limits_.piece_bytes));
}

} // namespace troupe
