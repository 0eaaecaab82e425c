// The data requests that a region serves. Every wire is a codec for these.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "protocol/model/error.hpp"
#include "protocol/model/principal.hpp"
#include "protocol/model/query.hpp"
#include "protocol/model/row.hpp"
#include "protocol/model/write.hpp"

namespace troupe {

using operation = std::variant<get, write>;

/// The row that decides an operation's region. Empty for a write with no mutation or condition.
std::string_view row_of(const operation& routed);

struct outcome {
    /// For a get, whether it found a cell. For a write, whether its conditions held.
    bool matched = false;
    /// What a get found, or the new cells of a write's increments and appends, sorted.
    cell_list cells;
};

/// Which copy of its region may serve a request.
enum class reach : std::uint8_t {
    primary,       ///< The primary, to which another node forwards the request.
    local_primary, ///< The primary, if the node that is asked has it.
    local_copy,    ///< For reads: any copy on the node that is asked, even one that lags.
};

/// Operations on one region, each with its own result. A row's writes apply in order; a get is
/// not ordered with the writes of its own batch.
struct batch_request {
    region_id region{};
    std::vector<operation> operations;
    principal_ptr principal;
    troupe::reach reach = reach::primary;
};

/// One for each operation. Once a reply has reached the request limit in size, the gets that
/// remain fail with `busy` and can be sent again.
using batch_reply = std::vector<result<outcome>>;

/// Opens a scanner on one region, or continues one, and asks for a page.
struct scan_request {
    region_id region{};
    std::shared_ptr<const scan> open; ///< Null to continue `scanner`.
    scanner_id scanner{};
    std::uint64_t max_rows = unlimited; ///< Counts pieces. Zero only opens, renews or closes.
    std::uint64_t max_bytes = 1 << 20;  ///< The page ends with the row or cell that passes it.
    /// The page ends after this long, even if it is empty.
    std::chrono::milliseconds max_time{10'000};
    bool close = false; ///< Close the scanner after this page.
    principal_ptr principal;
    troupe::reach reach = reach::primary;
};

enum class scan_progress : std::uint8_t {
    more,         ///< The region may have more rows.
    region_ended, ///< Go on in the next region, if the scan's range reaches it.
    scan_ended,   ///< The limit or a filter has ended the whole scan.
};

/// The scanner is closed once `progress` is not `more`.
struct scan_page {
    scanner_id scanner{};
    row_list rows;
    scan_progress progress = scan_progress::more;
    bool out_of_time = false;
    std::string cursor;              ///< If out of time, the row that the scanner has reached.
    std::uint64_t rows_scanned = 0;  ///< For this page, filtered or not.
    std::uint64_t rows_filtered = 0; ///< For this page.
};

/// Covers the part of the scan's range that lies in the region.
struct aggregate_request {
    region_id region{};
    std::shared_ptr<const troupe::aggregate> aggregate;
    principal_ptr principal;
    troupe::reach reach = reach::primary;
};

// In region_task.hpp.
struct region_task;
struct task_answer;

/// Any other work for a region, such as reading its changes.
struct task_request {
    region_id region{};
    std::shared_ptr<const region_task> task;
    principal_ptr principal;
    troupe::reach reach = reach::primary;
};

using task_reply = std::shared_ptr<task_answer>;

inline constexpr std::size_t max_row_key_size = 32'767;

/// The limits that an operator can set.
struct request_limits {
    std::size_t max_cell_size = std::size_t{10} << 20;
    std::size_t max_request_size = std::size_t{256} << 20;
};

} // namespace troupe
