// Serves the table browser's scans, which run on the node's first loop.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>

#include "actors/gateway/http/server.hpp"
#include "actors/gateway/tables/table_access.hpp"

namespace troupe::telemetry {

/// Used on its home loop. Made and destroyed off the node's loops, while they run and the home loop
/// serves nothing.
class browser {
public:
    browser(runtime& loops, const std::function<service&(event_loop&)>& service_of,
            std::shared_ptr<event_loop> home);

    /// Throws `error` for a bad query, or if too many are under way.
    void browse(std::string_view query, const principal_ptr& who, const http::responder& respond);

    /// Drops the requests that wait.
    void abandon();

private:
    void finish(std::uint64_t id, const result<scanned_rows>& found);

    std::shared_ptr<event_loop> home_;
    table_accesses accesses_;
    table_access& access_;
    std::map<std::uint64_t, http::responder> waiting_;
    std::uint64_t last_id_ = 0;
};

} // namespace troupe::telemetry
