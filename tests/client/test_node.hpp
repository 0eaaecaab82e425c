// A whole node in the test's process, on a free port, whose data requests can be made to fail.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "actors/client/client.hpp"
#include "actors/node/node_settings.hpp"

namespace troupe::testing {

struct fault {
    enum class kind : std::uint8_t {
        none,
        refuse,     ///< The request is not run, and fails with `code`.
        lose_reply, ///< The request is run, and then fails with `connection_lost`.
        ignore,     ///< The request is neither run nor answered.
    };

    kind what = kind::none;
    error_code code = error_code::busy;
};

/// Each is called on the node's loop, and may change the request.
struct meddling {
    std::function<fault(batch_request&)> on_batch = [](batch_request&) { return fault{}; };
    std::function<fault(scan_request&)> on_scan = [](scan_request&) { return fault{}; };
    std::function<fault(aggregate_request&)> on_aggregate = [](aggregate_request&) {
        return fault{};
    };
    std::function<fault(admin_request&)> on_admin = [](admin_request&) { return fault{}; };
};

class test_node {
public:
    explicit test_node(node_settings settings = {.memory = 256 << 20, .log_file_size = 1 << 20});
    ~test_node();

    std::uint16_t port() const;
    std::string address() const;

    /// Returns once the loop has taken it, and so has done with the one before.
    void meddle(meddling rules);

    /// Drops the connections and whatever was not synced.
    void cut_power();

    /// On the same port.
    void start();

private:
    struct state;
    std::unique_ptr<state> state_;
};

/// `row000042`, so that numbers and keys sort alike.
std::string row_key(int number);

/// Rows from zero, each with the columns `f:c0`, `f:c1` and so on, which hold its number as text.
void fill(client& grid, const table_name& table, int rows, int columns = 1);

} // namespace troupe::testing
