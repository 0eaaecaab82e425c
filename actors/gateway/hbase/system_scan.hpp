// Reads of hbase:meta and hbase:namespace. Their rows are put into a memstore, a stretch at a time,
// so that queries and filters mean what they do on any table.
#pragma once

#include <memory>

#include "protocol/hbase/system_rows.hpp"
#include "protocol/model/request.hpp"

namespace troupe::hbase {

/// Sees the catalog as it was when it opened. Any call may throw `error`.
class system_scan {
public:
    system_scan(std::shared_ptr<const system_rows> rows, scan asked);
    system_scan(const system_scan&) = delete;
    system_scan& operator=(const system_scan&) = delete;

    scan_page next_page(std::uint64_t max_rows, std::uint64_t max_bytes);

private:
    system_rows::interval take_stretch(std::uint64_t wanted);
    void read(system_rows::interval stretch, scan_page& counts);

    std::shared_ptr<const system_rows> rows_;
    scan asked_; ///< Its limit counts down.
    system_rows::interval unread_;
    bool ended_ = false;
    row_list found_;
    row_list::iterator unsent_; ///< In `found_`.
};

/// Serves a get. Throws `error` for a write.
outcome apply_to_system_rows(const std::shared_ptr<const system_rows>& rows,
                             const operation& asked);

} // namespace troupe::hbase
