// The node for gateways that address tables, not regions. It is the native client's engine without
// a socket: it routes, gathers a turn's operations into one batch for each region, retries within a
// deadline, and gives nonces to the writes that are not safe to repeat.
#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "actors/gateway/tables/table_scanner.hpp"
#include "actors/node/service.hpp"
#include "actors/runtime/runtime.hpp"
#include "protocol/model/viewer.hpp"

namespace troupe {

/// Belongs to one event loop and is used on it alone. Callbacks run on that loop, never within the
/// call that took them, and must not throw. It is valid in every callback and until its loop stops;
/// one from `acting_as`, in every callback and while it is held.
class table_access {
public:
    virtual ~table_access() = default;

    /// Each operation has its own result. Writes to one row apply in the order given.
    virtual void execute(const table_name& table, std::vector<operation> operations,
                         std::function<void(batch_reply)> reply) = 0;

    /// For any number of gets. Fails with the first that fails, and with `too_large` once what they
    /// found passes the request limit in size.
    virtual void read(const table_name& table, std::vector<get> gets,
                      callback<std::vector<outcome>> reply) = 0;

    /// Asks the node nothing until the scanner is read.
    virtual std::shared_ptr<table_scanner> scan(table_name table, troupe::scan request) = 0;

    /// Over all the regions that the scan's range reaches.
    virtual void aggregate(table_name table, troupe::aggregate request,
                           callback<aggregate_totals> reply) = 0;

    virtual void administer(admin_request request, callback<admin_reply> reply) = 0;

    /// One whose requests are that user's. Without a login, this loop's own.
    virtual std::shared_ptr<table_access> acting_as(const principal_ptr& who) = 0;

    /// Who its requests are from.
    virtual const principal_ptr& asker() const = 0;

    /// What that user may be shown of the catalog. Throws `error` (not_authenticated).
    virtual viewer_ptr sight() const = 0;

    virtual catalog_ptr catalog() const = 0;
    virtual const request_limits& limits() const = 0;
    virtual event_loop& loop() const = 0;
};

struct table_access_options {
    /// Whose requests they are on a node that requires no login.
    std::string user;
    /// For a batch or a scan's page, with all its retries.
    std::chrono::milliseconds timeout{60'000};
};

/// A `table_access` for each loop. Made and destroyed off the loops, while they run: declare it
/// before the listeners that use it.
class table_accesses {
public:
    table_accesses(runtime& loops, const std::function<service&(event_loop&)>& service_of,
                   const table_access_options& options = {});

    /// The node is asked nothing more; requests that would need it fail.
    ~table_accesses();

    table_accesses(const table_accesses&) = delete;
    table_accesses& operator=(const table_accesses&) = delete;

    table_access& on(const event_loop& loop) const;

private:
    class local_access;
    std::vector<std::shared_ptr<local_access>> accesses_;
};

} // namespace troupe
