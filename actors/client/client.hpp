// Troupe for programs without actors: blocking calls, futures and callbacks over the client actor.
// It routes, batches, pipelines and retries by itself. Blocking calls throw `troupe::error`.
#pragma once

#include <chrono>
#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "actors/client/credentials.hpp"
#include "actors/client/operations.hpp"
#include "protocol/model/admin.hpp"
#include "protocol/model/request.hpp"

namespace troupe {

enum class consistency : std::uint8_t {
    strong,   ///< A read sees every write that has been answered.
    timeline, ///< Any copy serves it, so it may miss the latest writes, even this client's own.
};

struct client_options {
    /// One node or several, with commas between. The client learns a cluster's others from them.
    std::string address = "127.0.0.1:7710";
    /// For a data request or a scan's page, with all its retries. An aggregate or an administrative
    /// request may run for longer, and is only retried for this long.
    std::chrono::milliseconds timeout{60'000};
    /// A node of a cluster that gives no sign of life for this long is given up for another.
    std::chrono::milliseconds patience{1'000};
    consistency reads = consistency::strong;
    credentials login{};
};

/// The next rows of a scan. There is at least one, unless this is the last step or has failed.
struct scan_step {
    result<row_list> rows;
    bool last = false;
};

/// Reads a scan page by page, one page ahead. Used by one thread at a time.
class scanner {
public:
    scanner(scanner&&) noexcept;
    scanner& operator=(scanner&&) noexcept;
    ~scanner();

    /// The next row, valid until the next call. Nothing at the end. After it has thrown, another
    /// call tries again from the same place.
    std::optional<row_view> next();

private:
    friend class client;
    struct state;
    explicit scanner(std::unique_ptr<state> opened);
    std::unique_ptr<state> state_;
};

class client;

namespace engine {
struct channel_maker;
}

/// The common requests on one table, a line each. A column is written `family:qualifier`.
class table_client {
public:
    table_client(client& owner, table_name name) : client_(&owner), name_(std::move(name)) {}

    const table_name& name() const {
        return name_;
    }

    void put(std::string row, std::string_view column, std::string_view value) const;
    void put(std::string row, const std::vector<named_value>& values) const;

    /// The newest cell of each column; empty if there is no such row.
    cell_list get(std::string row) const;
    std::optional<std::string> get(std::string row, std::string_view column) const;

    /// These return the new value.
    std::int64_t increment(std::string row, std::string_view column, std::int64_t amount = 1) const;
    std::string append(std::string row, std::string_view column, std::string_view suffix) const;

    /// Whether the column held `expected`, and so was written. Empty expects no value.
    bool put_if(std::string row, std::string_view column, std::string_view expected,
                std::string_view value) const;

    void remove(std::string row) const;
    void remove(std::string row, std::string_view column) const;

    scanner scan(troupe::scan request = {}) const;
    std::uint64_t count(troupe::scan request = {}) const;

private:
    client* client_;
    table_name name_;
};

/// Puts off the need for a type's definition until a template is used.
template <class Type, class Argument>
using dependent_t = std::conditional_t<std::is_void_v<Argument>, void, Type>;

/// Thread-safe; share one. Callbacks run on the client's own thread and must not block or throw.
class client {
public:
    /// Throws `error` (unavailable) if no node answers at any of the addresses, and
    /// (not_authenticated) if the credentials are refused.
    explicit client(const client_options& options = {});

    /// Over another wire, for Troupe's own commands.
    client(const client_options& options, const engine::channel_maker& wire);

    /// Requests that are still unanswered fail with `connection_lost`.
    ~client();

    /// Reads `table` or `namespace:table`. Asks the node nothing.
    table_client table(std::string_view name) {
        return {*this, table_name::parse(name)};
    }

    /// With families that have the default settings.
    table_client create_table(std::string_view name, const std::vector<std::string>& families,
                              std::vector<std::string> split_keys = {});

    outcome execute(const table_name& table, operation request);

    /// Each operation has its own result. Writes to one row apply in the order given.
    batch_reply execute(const table_name& table, std::vector<operation> requests);

    std::future<outcome> submit(const table_name& table, operation request);
    std::future<batch_reply> submit(const table_name& table, std::vector<operation> requests);

    void submit(const table_name& table, std::vector<operation> requests,
                std::function<void(batch_reply)> reply);

    scanner scan(const table_name& table, troupe::scan request);

    /// Calls `consume` for each step, until one is the last, has failed or is answered with false.
    void submit(const table_name& table, troupe::scan request,
                std::function<bool(scan_step)> consume);

    /// Runs in all the regions at once.
    aggregate_totals aggregate(const table_name& table, troupe::aggregate request);

    /// Sends a task once, to the region's primary. After a failure, locate the region anew.
    void submit(const region_descriptor& region, std::shared_ptr<const region_task> task,
                callback<task_reply> reply);

    /// The same, waiting for the answer. Include protocol/model/region_task.hpp to use it.
    template <class Task>
    typename Task::reply perform(const region_descriptor& region, Task task) {
        const std::shared_ptr<dependent_t<task_answer, Task>> answer =
            perform_any(region, std::make_shared<dependent_t<region_task, Task>>(
                                    dependent_t<region_task, Task>{std::move(task)}));
        return std::get<typename Task::reply>(std::move(answer->given));
    }

    /// For example `administer(admin::drop_table{name})`.
    template <class Request>
    typename Request::reply administer(Request request) {
        return std::get<typename Request::reply>(administer_any(std::move(request)));
    }

private:
    friend struct client_internals;

    admin_reply administer_any(admin_request request);
    task_reply perform_any(const region_descriptor& region,
                           std::shared_ptr<const region_task> task);

    struct state;
    std::unique_ptr<state> state_;
};

} // namespace troupe
