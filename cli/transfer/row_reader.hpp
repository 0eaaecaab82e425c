// Turns a file's lines into rows.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "cli/transfer/columns.hpp"
#include "cli/transfer/command.hpp"
#include "cli/transfer/input.hpp"
#include "protocol/model/cell.hpp"

namespace troupe::transfer {

struct line_span {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
};

/// Where a reader's findings go.
class row_sink {
public:
    virtual ~row_sink() = default;

    /// Gives a plain column its family. Throws `error` if the table cannot take the column.
    virtual void admit(column& named) = 0;

    /// The key is not empty, and there is a cell. Both are valid during the call only.
    virtual void row(line_span lines, std::string_view key, cell_span cells) = 0;

    virtual void bad_line(line_span lines, std::string_view reason) = 0;

    /// Something that was assumed about the file.
    virtual void note(std::string_view text) = 0;
};

/// Reads the whole file, in the format that the options state or that its start shows. Throws
/// `error` if it cannot go on.
void read_rows(input& file, const import_options& options, row_sink& sink);

/// Takes records that come one at a time, as a topic's do.
class record_reader {
public:
    virtual ~record_reader() = default;
    virtual void take(std::string_view text) = 0;
};

/// Guesses nothing, since the first record may be any: throws `error` unless the options state the
/// format and the key or the columns. Both arguments must outlive it.
std::unique_ptr<record_reader> make_record_reader(const import_options& options, row_sink& sink);

/// Hands a line to `sink`, as a row or, if it lacks a key or cells, as a bad line.
void deliver(row_sink& sink, line_span lines, std::string_view key, const cell_list& cells);

} // namespace troupe::transfer
