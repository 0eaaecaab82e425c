// Scan, and the old Get of the closest row before, which is a short scan.
#include <algorithm>

#include "actors/gateway/hbase/calls.hpp"
#include "actors/gateway/hbase/system_scan.hpp"

namespace troupe::hbase {
namespace {

using namespace std::chrono_literals;

/// HBase's own cap on a page.
constexpr std::uint64_t max_page_bytes = 100 << 20;

/// What a page counts for against the budget. The Java client asks for this much by default.
constexpr std::uint64_t usual_page_bytes = 2 << 20;

/// A client that knows no heartbeats would take an empty page for the end of the region.
constexpr std::chrono::milliseconds no_time_limit = 24h;

scan_page read_system_table(gateway_state& gateway, open_scanner& scanner,
                            const scan_request& request) {
    if (request.open) {
        scanner.of_system_table = std::make_shared<system_scan>(
            gateway.rows_of(scanner.region, request.principal), *request.open);
    }
    return scanner.of_system_table->next_page(request.max_rows, request.max_bytes);
}

/// Asks the region, or reads a system table.
void fetch_page(const caller_ptr& client, const scanner_ptr& scanner, scan_request request,
                callback<scan_page> reply) {
    gateway_state& gateway = *client->gateway;
    if (!is_system_region(scanner->region)) [[likely]] {
        request.region = scanner->region;
        request.reach = scanner->reach;
        request.scanner = scanner->in_region;
        gateway.node().execute(std::move(request), std::move(reply));
        return;
    }
    const auto read = [client, scanner, request, reply](const result<done>& held) {
        reply(attempt([&] {
            held.value();
            return read_system_table(*client->gateway, *scanner, request);
        }));
    };
    // Clients look a row up by scanning backwards from it.
    if (scanner->region == meta_region && request.open && request.open->reversed) {
        gateway.hold_lookup(request.open->start, request.max_time, read);
    } else {
        read(done{});
    }
}

struct page_call {
    caller_ptr client;
    scanner_ptr scanner;
    call_id id = 0;
    bool close = false;
    bool wants_metrics = false;
    std::size_t admitted = 0;

    void operator()(const result<scan_page>& reply) const {
        client->link->release(admitted);
        scanner_table& scanners = client->gateway->shared().scanners;
        if (!reply.ok()) {
            scanners.remove(scanner->id);
            client->fail(id, reply.error());
            return;
        }
        const scan_page& page = reply.value();
        scanner->in_region = page.scanner;
        scan_answer answer{.lease = scanners.lease(),
                           .wants_cursor = scanner->wants_cursor,
                           .wants_metrics = wants_metrics,
                           .stale = scanner->reach == reach::local_copy};
        answer.scanner = keep_or_forget(scanners, close || page.progress != scan_progress::more);
        client->writer.write_scan(client->link->output(), id, page, answer);
    }

    /// Returns its id. A scanner that has ended is forgotten like any other that is closed: should
    /// the last answer be lost, its retry is then told to open a new one.
    std::uint64_t keep_or_forget(scanner_table& scanners, bool ended) const {
        if (!ended) {
            scanners.check_in(scanner);
        } else if (scanner->id == 0) {
            return scanners.ended_id();
        } else {
            scanners.end(scanner->id);
        }
        return scanner->id;
    }
};

scanner_ptr open(const scan_call& asked, const directory& names, scan_request& request) {
    const named_region& region = names.served_region(asked.region);
    decoded_scan decoded = decode_scan(*asked.scan);
    decoded.scan.limit = asked.limit;
    decoded.scan.visits_every_row = asked.wants_metrics;
    // A "small" scan closes with its first page and goes on after that page's last row.
    decoded.scan.allow_partial = asked.handles_partials && !asked.close;
    request.open = std::make_shared<scan>(std::move(decoded.scan));
    return std::make_shared<open_scanner>(open_scanner{
        .region = region.descriptor->id,
        .reach = region.reach(),
        .max_bytes = decoded.max_result_size == 0
                         ? max_page_bytes
                         : std::min(decoded.max_result_size, max_page_bytes),
        .wants_cursor = decoded.wants_cursor,
        .next_call = asked.call_number ? *asked.call_number + 1 : 0,
    });
}

/// Half of what the client will wait, so that a heartbeat reaches it in time.
std::chrono::milliseconds time_limit(const call& asked, const scan_call& scanning,
                                     std::chrono::milliseconds lease) {
    if (!scanning.handles_heartbeats || !scanning.handles_partials || scanning.close) {
        return no_time_limit;
    }
    return std::max((asked.timeout > 0ms ? std::min(asked.timeout, lease) : lease) / 2, 10ms);
}

} // namespace

void serve_scan(const caller_ptr& client, const call& asked, const directory& names) {
    scanner_table& scanners = client->gateway->shared().scanners;
    const scan_call scanning = decode_scan_call(asked.message);
    scan_request request{.max_rows = scanning.rows,
                         .max_time = time_limit(asked, scanning, scanners.lease()),
                         .close = scanning.close,
                         .principal = client->principal};
    scanner_ptr scanner;
    if (scanning.scanner) {
        scanner = scanners.check_out(*scanning.scanner, scanning.call_number,
                                     scanning.close && scanning.rows == 0,
                                     proven_user(client->principal));
    } else {
        scanners.make_room();
        scanner = open(scanning, names, request);
        scanner->owner = proven_user(client->principal);
    }
    if (!scanner) {
        client->writer.write_scan(client->link->output(), asked.id,
                                  {.progress = scan_progress::region_ended},
                                  {.scanner = *scanning.scanner});
        return;
    }
    const auto& gate = client->gateway->shared().gate;
    request.max_bytes = gate ? gate->page_bytes(scanner->max_bytes) : scanner->max_bytes;
    const std::size_t admitted = size_of(asked) + std::min(request.max_bytes, usual_page_bytes);
    client->link->admit(admitted);
    fetch_page(
        client, scanner, std::move(request),
        page_call{client, scanner, asked.id, scanning.close, scanning.wants_metrics, admitted});
}

void serve_closest_row(const caller_ptr& client, call_id id, const named_region& region,
                       get asked) {
    if (asked.row.empty()) {
        throw error(error_code::invalid_argument, "a row key cannot be empty");
    }
    const std::size_t admitted = sizeof(scan) + asked.row.size();
    const scan backwards{
        .start = std::move(asked.row), .reversed = true, .query = *asked.query, .limit = 1};
    const auto answer = [client, id, admitted,
                         stale = region.replica != 0](const result<scan_page>& reply) {
        client->link->release(admitted);
        if (!reply.ok()) {
            client->fail(id, reply.error());
            return;
        }
        const row_view row = reply.value().rows.empty() ? row_view{} : reply.value().rows.back();
        const outcome found{!row.cells.empty(), cell_list(row.cells)};
        client->writer.write_get(client->link->output(), id,
                                 {answer_kind::cells, row.key, &found, stale});
    };
    const auto scanner = std::make_shared<open_scanner>(
        open_scanner{.region = region.descriptor->id, .reach = region.reach()});
    client->link->admit(admitted);
    fetch_page(client, scanner,
               {.open = std::make_shared<scan>(backwards),
                .max_rows = 1,
                .max_time = no_time_limit,
                .close = true,
                .principal = client->principal},
               answer);
}

} // namespace troupe::hbase
