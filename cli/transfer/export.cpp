#include <algorithm>
#include <array>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "cli/transfer/command.hpp"
#include "cli/transfer/row_writer.hpp"
#include "cli/transfer/terminal.hpp"
#include "protocol/filter_language/parser.hpp"
#include "protocol/model/unescape.hpp"

namespace troupe {
namespace {

using namespace transfer;

constexpr std::uint64_t rows_between_reports = 1024;

/// Plain text under such a name would pass for a damaged file.
void check_extension(const export_options& options) {
    static constexpr std::array unwritten{".gz",   ".bz2", ".xz",      ".zst", ".zip", ".xls",
                                          ".xlsx", ".ods", ".parquet", ".orc", ".avro"};
    for (const char* extension : unwritten) {
        if (options.format.empty() && absl::EndsWithIgnoreCase(options.file, extension)) {
            throw error(error_code::invalid_argument,
                        fmt::format("an export cannot write a {} file; name a .csv, .tsv or "
                                    ".jsonl file, or give - and pipe it to another program",
                                    extension));
        }
    }
}

std::vector<column> chosen_columns(const export_options& options, const table_schema& table) {
    if (options.columns.empty()) {
        return {};
    }
    std::vector<column> columns = parse_columns(options.columns);
    for (column& each : columns) {
        if (each.role == column_role::cell) {
            each.family = each.family.empty() ? choose_family(&table, options.family) : each.family;
            check_has_family(table, each.family);
        }
    }
    check_distinct(columns, "--columns");
    return columns;
}

key_range chosen_range(const export_options& options) {
    const key_range bounds{unescape(options.start), unescape(options.stop)};
    if (bounds.empty()) {
        throw error(error_code::invalid_argument,
                    fmt::format("--start {} is not before --stop {}, so no row is in range",
                                quote(bounds.start), quote(bounds.end)));
    }
    const std::string prefix = unescape(options.prefix);
    return bounds.intersection({prefix, prefix_end(prefix)});
}

query chosen_cells(const export_options& options, const std::vector<column>& columns) {
    query cells{.cache_blocks = false};
    if (!options.filter.empty()) {
        cells.filter = parse_filter(options.filter);
    }
    if (columns.empty() && !options.family.empty()) {
        cells.families[options.family];
    }
    // A filter must see the columns that it tests, whether they are exported or not.
    for (const column& each : columns) {
        if (each.role == column_role::cell && !cells.filter) {
            cells.families[each.family].qualifiers.insert(each.qualifier);
        }
    }
    return cells;
}

} // namespace

int run_export(const export_options& options) {
    check_extension(options);
    const table_name name = table_name::parse(options.table);
    const key_range range = chosen_range(options);
    client node(options.connection);
    const std::vector<column> columns =
        chosen_columns(options, *node.administer(admin::locate_table{name})->schema);
    scan request{.query = chosen_cells(options, columns)};
    request.set_range(range);

    output file(options.file);
    const interruption_scope interruptions;
    const std::unique_ptr<row_writer> writer = make_row_writer(file, options, columns);
    std::uint64_t rows = 0;
    std::uint64_t cells = 0;
    progress meter;
    if (!range.empty()) {
        scanner scanned = node.scan(name, std::move(request));
        for (std::optional<row_view> row; rows != options.limit && (row = scanned.next());) {
            const std::size_t written = writer->write(*row);
            cells += written;
            rows += written > 0 ? 1 : 0;
            if (rows % rows_between_reports == 0) {
                check_interruption();
                meter.show(rows);
            }
        }
    }
    meter.clear();
    writer->finish();
    file.commit();
    fmt::print(stderr, "Exported {} ({}) from {}.\n", counted(rows, "row"), counted(cells, "cell"),
               quote(name.text()));
    return 0;
}

} // namespace troupe
