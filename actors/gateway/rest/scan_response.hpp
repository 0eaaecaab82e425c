// Answers a request from a scan. A short answer goes out whole. A long one goes out a piece at a
// time, each made once the peer has taken the last, so that its memory is bounded.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "actors/gateway/rest/call.hpp"
#include "actors/gateway/rest/scan_cursor.hpp"

namespace troupe::rest {

struct scan_response {
    std::shared_ptr<scan_cursor> cursor;
    scan_quota quota;
    media_type type;     ///< As a raw value, it is one cell.
    bool framed = false; ///< As for `cell_set_writer`.

    /// In place of an empty `CellSet`. Needed for a raw value.
    std::optional<http::response> if_empty;

    http::response (*if_failed)(const error&) = http::error_response;

    /// Called once the cursor is no longer used, before the peer can have seen the end, with
    /// whether cells were taken from it that the peer will not get.
    std::function<void(bool lost_cells)> release;
};

void send(scan_response response, event_loop& loop, const reply& answer);

} // namespace troupe::rest
