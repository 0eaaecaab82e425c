// Troupe for programs without actors: blocking calls, futures and callbacks over the client actor.
// It routes, batches, pipelines and retries by itself. Blocking calls throw `troupe::error`.
#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/model/admin.hpp"
#include "protocol/model/request.hpp"

namespace troupe {

struct client_options {
    std::string address = "127.0.0.1:7710";
    /// For a data request, with all its retries.
    std::chrono::milliseconds timeout{60'000};
};

/// Reads a scan page by page, one page ahead. Used by one thread at a time.
class scanner {
public:
    scanner(scanner&&) noexcept;
    scanner& operator=(scanner&&) noexcept;
    ~scanner();

    /// The next row, valid until the next call. Nothing at the end.
    std::optional<row_view> next();

private:
    friend class client;
    struct state;
    explicit scanner(std::unique_ptr<state> opened);
    std::unique_ptr<state> state_;
};

/// Thread-safe; share one. Callbacks run on the client's own thread and must not block.
class client {
public:
    /// Throws `error` (unavailable) if no node answers at the address.
    explicit client(client_options options = {});
    ~client();

    outcome execute(const table_name& table, operation request);

    /// Each operation has its own result. Writes to one row apply in the order given.
    batch_reply execute(const table_name& table, std::vector<operation> requests);

    std::future<outcome> submit(const table_name& table, operation request);
    std::future<batch_reply> submit(const table_name& table, std::vector<operation> requests);

    void submit(const table_name& table, std::vector<operation> requests,
                std::function<void(batch_reply)> reply);

    scanner scan(const table_name& table, troupe::scan request);

    /// Runs in all the regions at once.
    aggregate_totals aggregate(const table_name& table, troupe::aggregate request);

    /// For example `administer(admin::drop_table{name})`.
    template <class Request>
    typename Request::reply administer(Request request) {
        return std::get<typename Request::reply>(administer_any(std::move(request)));
    }

private:
    admin_reply administer_any(admin_request request);

    struct state;
    std::unique_ptr<state> state_;
};

} // namespace troupe
