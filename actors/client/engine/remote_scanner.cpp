#include "actors/client/engine/remote_scanner.hpp"

#include <algorithm>

namespace troupe::engine {

namespace {

/// Small enough to stay in the processor's cache between the socket and the reader.
constexpr std::uint64_t page_bytes = 512 << 10;
constexpr std::chrono::milliseconds max_page_time{10'000};

} // namespace

scan_request page_request(const context& shared, std::uint64_t max_rows) {
    return {.max_rows = max_rows,
            .max_bytes = page_bytes,
            .max_time = std::min(max_page_time, shared.timeout / 2)};
}

void remote_scanner::next_page(std::uint64_t max_rows, callback<scan_page> reply) {
    const std::size_t pages_in_flight = shared_.node.reads_ahead() ? 2 : 1;
    while (requested_.size() < pages_in_flight) {
        request_page(max_rows);
    }
    const std::shared_ptr<requested_page> page = std::move(requested_.front());
    requested_.pop_front();
    page->reader = std::move(reply);
    if (page->arrived) {
        shared_.loop.post([page] { page->reader(std::move(*page->arrived)); });
    }
}

void remote_scanner::request_page(std::uint64_t max_rows) {
    const auto page = requested_.emplace_back(std::make_shared<requested_page>());
    if (!is_ours()) {
        page->arrived = error(error_code::unknown_scanner, "the scanner went with its connection");
        return;
    }
    scan_request request = page_request(shared_, max_rows);
    request.scanner = id_;
    shared_.node.call(way_, std::move(request), [page](result<scan_page> arrived) {
        if (page->reader) {
            page->reader(std::move(arrived));
        } else {
            page->arrived = std::move(arrived);
        }
    });
}

void remote_scanner::close() {
    if (is_ours()) {
        const scan_request request{.scanner = id_, .max_rows = 0, .close = true};
        shared_.node.call(way_, request, [](const result<scan_page>& /*ignored*/) {});
    }
}

} // namespace troupe::engine
