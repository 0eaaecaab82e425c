// The resources that scan: in one request, or through a scanner that the gateway keeps.
#include <atomic>

#include <fmt/core.h>

#include "actors/gateway/rest/cell_responses.hpp"
#include "actors/gateway/rest/resources.hpp"
#include "actors/gateway/rest/scan_response.hpp"
#include "protocol/model/digits.hpp"
#include "protocol/rest/definitions.hpp"

namespace troupe::rest {

struct kept_scanner {
    enum class use : std::uint8_t { idle, reading, broken };

    std::shared_ptr<scan_cursor> cursor;
    std::uint64_t cells_per_page = unlimited;
    std::size_t definition_size = 0;
    std::atomic<use> state = use::idle;
};

namespace {

using clock = std::chrono::steady_clock;

std::shared_ptr<scan_cursor> cursor_of(call& asked, const table_name& table, scan wanted) {
    return std::make_shared<scan_cursor>(asked.state()->scan(table, std::move(wanted)));
}

/// Zero names none.
scanner_table::id read_id(std::string_view text) {
    return parse_number<scanner_table::id>(text).value_or(0);
}

[[noreturn]] void refuse_unknown(std::string_view id) {
    throw refusal{404, fmt::format("this node has no scanner {}: it was closed, went unused, or is "
                                   "another node's; open a new one",
                                   quote(id))};
}

void claim(kept_scanner& scanner) {
    auto found = kept_scanner::use::idle;
    if (scanner.state.compare_exchange_strong(found, kept_scanner::use::reading)) {
        return;
    }
    if (found == kept_scanner::use::reading) {
        throw refusal{409, "another request is reading this scanner; wait for its answer"};
    }
    throw refusal{410, "a page of this scanner was cut short, so going on would skip cells; open a "
                       "new one after the last row received"};
}

http::response scanner_failure(const error& failure) {
    return failure.code() == error_code::table_disabled ? http::text_response(410, failure.what())
                                                        : http::error_response(failure);
}

std::uint64_t bound_in(const call& asked, std::string_view name, std::uint64_t otherwise) {
    const std::int64_t given = integer_in(asked.query(), name, 0);
    return given > 0 ? static_cast<std::uint64_t>(given) : otherwise;
}

void read_page(call& asked, scanner_table::id id, const std::shared_ptr<kept_scanner>& scanner) {
    scan_response page{.cursor = scanner->cursor,
                       .quota = {.rows = bound_in(asked, "n", unlimited),
                                 .cells = bound_in(asked, "c", scanner->cells_per_page)},
                       .type = asked.accepted(value_or_documents),
                       .if_empty = http::response{.status = 204},
                       .if_failed = scanner_failure};
    claim(*scanner);
    page.release = [gateway = asked.state(), id, scanner](bool lost_cells) {
        gateway->scanners().resize(id, scanner->definition_size + scanner->cursor->held_bytes(),
                                   clock::now());
        scanner->state = lost_cells ? kept_scanner::use::broken : kept_scanner::use::idle;
    };
    send(std::move(page), asked.tables().loop(), asked.reply);
}

} // namespace

void serve_scan(call& asked, const table_name& table, const std::string& prefix) {
    asked.allow({"GET"});
    const media_type type = asked.accepted(streams);
    scan wanted = read_scan(prefix, asked.query());
    const scan_quota quota{.rows = wanted.limit};
    asked.names().table(table);
    send({cursor_of(asked, table, std::move(wanted)), quota, type, true}, asked.tables().loop(),
         asked.reply);
}

void read_range(call& asked, const table_name& table, scan wanted, media_type type) {
    send({.cursor = cursor_of(asked, table, std::move(wanted)),
          .type = type,
          .if_empty = nothing_found()},
         asked.tables().loop(), asked.reply);
}

/// As in HBase, the table is not looked for until the first page is read.
void open_scanner(call& asked, const table_name& table) {
    asked.allow({"PUT", "POST"});
    const format form = asked.sent(documents);
    const std::string body = asked.take_body(max_definition_size);
    scanner_definition defined = read_scanner(body, form);

    const auto scanner = std::make_shared<kept_scanner>();
    scanner->cursor = cursor_of(asked, table, std::move(defined.scan));
    scanner->cells_per_page = defined.cells_per_page;
    scanner->definition_size = 8 * body.size(); // Roughly, once it is decoded.
    const auto id = asked.state()->scanners().add(scanner, scanner->definition_size, clock::now(),
                                                  asked.state()->user());
    asked.reply(asked.created(std::to_string(id)));
}

void serve_scanner(call& asked, std::string_view id) {
    asked.allow({"GET", "DELETE"});
    scanner_table& scanners = asked.state()->scanners();
    const std::shared_ptr<kept_scanner> scanner =
        scanners.find(read_id(id), clock::now(), asked.state()->user());
    if (!scanner) {
        refuse_unknown(id);
    }
    if (asked.is("DELETE")) {
        scanners.remove(read_id(id), clock::now(), asked.state()->user());
        asked.reply({});
    } else if (asked.request().head_only) {
        asked.reply({}); // Reading would use up a page that nobody sees.
    } else {
        read_page(asked, read_id(id), scanner);
    }
}

} // namespace troupe::rest
