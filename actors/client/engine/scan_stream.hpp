// A scan as the client drives it: one scanner at a time, region after region. When a scanner is
// lost, to a split, a failover or a slow reader, a new one opens where the last row was read.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "actors/client/client.hpp"
#include "actors/client/engine/context.hpp"
#include "actors/client/engine/remote_scanner.hpp"
#include "actors/client/engine/scan_position.hpp"

namespace troupe {

class scan_stream : public std::enable_shared_from_this<scan_stream> {
public:
    scan_stream(table_name table, scan request);

    /// Several reads are answered in order.
    void read(engine::context& shared, std::function<void(scan_step)> reply);

    /// Bounds the rows, or pieces of rows, in the pages that are asked for from now on.
    void limit_pages(std::uint64_t max_rows) {
        max_page_rows_ = max_rows;
    }

    /// A read that is waiting gets the last step.
    void close(engine::context& shared);

private:
    void begin_step();
    void fetch();
    void open(const table_entry_ptr& table);
    void receive(scan_page page);
    void fail(const error& failure);
    void finish_step(result<row_list> rows);

    void start_deadline();
    void cancel_deadline();
    void release_scanner();

    /// Runs `next` with a value, unless the step has been given up meanwhile; errors go to `fail`.
    template <class Value, class Next>
    callback<Value> resume_with(Next next);

    engine::context* shared_ = nullptr;
    table_name table_;
    engine::scan_position position_;
    std::deque<std::function<void(scan_step)>> readers_;

    table_entry_ptr routed_by_;
    const region_descriptor* region_ = nullptr;
    engine::route way_;
    std::optional<engine::remote_scanner> scanner_;

    std::uint64_t max_page_rows_ = unlimited;
    std::uint64_t step_ = 0;
    unsigned failures_ = 0;
    std::optional<error> last_failure_;
    std::optional<engine::deadline_list::handle> deadline_;
};

} // namespace troupe
