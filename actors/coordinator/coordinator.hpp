// The coordinator as a state machine: events come in as calls, and effects go out to the host.
// It has no thread or clock. Every call, and every reply of the host, is made on one thread.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "actors/coordinator/catalog_store.hpp"
#include "actors/coordinator/coordinator_settings.hpp"
#include "actors/coordinator/job.hpp"
#include "actors/coordinator/region_host.hpp"

namespace troupe {

struct coordination;

struct coordinator_surroundings {
    region_host& host;
    catalog_store& store;
    std::function<stamp()> now;
    /// Gets the failures of work that nobody asked for, and that will be tried again.
    std::function<void(const std::string&)> warn;
};

/// A callback may run within the call that took it. Destroying the coordinator is as a crash: the
/// work under way stops where it is, unanswered.
class coordinator {
public:
    coordinator(coordinator_surroundings surroundings, stored_catalog loaded,
                coordinator_settings settings);
    ~coordinator();

    /// Publishes the catalog and opens every region that should serve. Requests sent earlier wait.
    void start(callback<done> reply);

    void administer(admin_request request, callback<admin_reply> reply);

    void report_size(region_id region, std::uint64_t stored_bytes);

    /// Call now and then, once started.
    void drop_expired_snapshots();

    /// Refuses new changes, lets those under way finish, and then calls back.
    void stop(callback<done> reply);

private:
    job<> open_regions(callback<done> reply);
    job<> answer(admin_request request, callback<admin_reply> reply);

    std::unique_ptr<coordination> shared_;
    bool started_ = false;
    std::vector<std::pair<admin_request, callback<admin_reply>>> early_requests_;
};

} // namespace troupe
