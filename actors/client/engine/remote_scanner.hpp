// A scanner that is open on the node. If its channel reads ahead, it asks for one page more than it
// has been asked for, so that the node makes the next page while this one is read.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "actors/client/engine/context.hpp"

namespace troupe::engine {

/// With the size and time that a page may take.
scan_request page_request(const context& shared, std::uint64_t max_rows);

class remote_scanner {
public:
    remote_scanner(context& shared, const route& way, scanner_id id)
        : shared_(shared), way_(way), id_(id) {}

    /// One at a time. `reply` never runs within this call.
    void next_page(std::uint64_t max_rows, callback<scan_page> reply);

    void close();

private:
    struct requested_page {
        std::optional<result<scan_page>> arrived;
        callback<scan_page> reader;
    };

    /// A restarted node may have given the id to another scanner.
    bool is_ours() const {
        return shared_.node.intact(way_);
    }

    void request_page(std::uint64_t max_rows);

    context& shared_;
    route way_;
    scanner_id id_;
    std::deque<std::shared_ptr<requested_page>> requested_;
};

} // namespace troupe::engine
