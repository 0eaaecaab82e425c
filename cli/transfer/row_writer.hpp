// Turns rows into a file's lines.
#pragma once

#include <memory>
#include <vector>

#include "cli/transfer/columns.hpp"
#include "cli/transfer/command.hpp"
#include "cli/transfer/output.hpp"
#include "protocol/model/row.hpp"

namespace troupe::transfer {

class row_writer {
public:
    virtual ~row_writer() = default;

    /// Takes a whole row, with one cell a column. Returns how many of its cells are exported; if
    /// none, neither is the row.
    virtual std::size_t write(const row_view& row) = 0;

    virtual void finish() = 0;
};

/// Writes the `columns`, or if there are none, all that the rows have.
std::unique_ptr<row_writer> make_row_writer(output& file, const transfer_options& options,
                                            std::vector<column> columns);

} // namespace troupe::transfer
