#include "actors/telemetry/dashboard/browser.hpp"

#include "actors/telemetry/dashboard/routes.hpp"
#include "actors/telemetry/panels/rows.hpp"

namespace troupe::telemetry {

browser::browser(runtime& loops, const std::function<service&(event_loop&)>& service_of,
                 std::shared_ptr<event_loop> home)
    : home_(std::move(home)),
      accesses_(loops, service_of, {.user = "dashboard", .timeout = std::chrono::seconds(15)}),
      access_(accesses_.on(loops.loop(0))) {}

void browser::browse(std::string_view query, const principal_ptr& who,
                     const http::responder& respond) {
    // A filter that passes little makes each read a whole table.
    constexpr std::size_t most_at_once = 8;
    browse_request request = read_browse_request(query);
    if (waiting_.size() == most_at_once) {
        throw error(error_code::busy, "too many scans of the browser are under way; try again");
    }
    waiting_.emplace(++last_id_, respond);
    // Only the home loop may touch this object, which may be gone by the time of the answer.
    callback<scanned_rows> bring_home = [this, home = home_,
                                         id = last_id_](result<scanned_rows> found) {
        home->post([this, id, found = std::move(found)] { finish(id, found); });
    };
    access_.loop().post([&access = access_, who, request = std::move(request), bring_home] {
        const auto scanner = access.acting_as(who)->scan(request.table, request.scan);
        scanner->read(access.loop(), request.portion, bring_home);
    });
}

void browser::finish(std::uint64_t id, const result<scanned_rows>& found) {
    if (const auto waiter = waiting_.extract(id)) {
        waiter.mapped()(found.ok() ? json_response(rows_panel(found.value()))
                                   : http::error_response(found.error()));
    }
}

void browser::abandon() {
    waiting_.clear();
}

} // namespace troupe::telemetry
