// The native gateway over tables that are maps, so that a test can look inside and make writes
// fail.
#pragma once

#include <map>

#include "actors/gateway/native/gateway.hpp"
#include "tests/transfer/recorded_import.hpp"

namespace troupe::transfer {

/// Each table has one region. Scans heed only their range.
class map_server final : public service {
public:
    map_server();

    void execute(batch_request request, callback<batch_reply> reply) override;
    void execute(scan_request request, callback<scan_page> reply) override;
    void execute(aggregate_request request, callback<aggregate_totals> reply) override;
    void execute(task_request request, callback<task_reply> reply) override;
    void administer(admin_request request, principal_ptr principal,
                    callback<admin_reply> reply) override;

    catalog_ptr catalog() const override {
        return std::make_shared<troupe::catalog>(contents_);
    }

    const request_limits& limits() const override {
        return limits_;
    }

    std::string address() const;

    /// Empty if there is no such table.
    table_cells rows(std::string_view table);

    /// Writes to this key and above fail with the code.
    void fail_from(const std::string& key, error_code code);

private:
    template <class Value>
    void answer(callback<Value> reply, result<Value> value);

    admin_reply serve(const admin_request& request);

    troupe::catalog contents_;
    request_limits limits_;
    std::map<region_id, table_cells> regions_;
    std::optional<std::pair<std::string, error_code>> failure_;
    runtime loops_{1};
    std::unique_ptr<listener> listener_;
};

} // namespace troupe::transfer
