// A simulated cluster with one table, and the ways in which clients and operators reach it.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "tests/simulation/harness/machine.hpp"

namespace troupe::simulation {

inline const table_name the_table{.qualifier = "t"};

/// Of that table. It has the families `f` and `g`, of which `f` may have a change feed.
table_schema schema_with(std::size_t copies, bool fed = false);

class world {
public:
    explicit world(std::uint64_t seed, bool tracing = false) : time(seed, tracing) {}

    /// Starts the machines, and makes the table.
    void found(std::size_t count, build limits, std::vector<std::string> split_keys = {},
               std::size_t copies = 3);

    /// Each is answered once, with `timed_out` if nothing else has come within `patience`.
    void execute(std::size_t via, batch_request request, span patience,
                 callback<batch_reply> reply);
    void execute(std::size_t via, task_request request, span patience, callback<task_reply> reply);
    void administer(std::size_t via, admin_request request, span patience,
                    callback<admin_reply> reply);

    /// Runs until it is answered.
    result<admin_reply> administer(std::size_t via, admin_request request);

    /// As the store has it.
    const table_entry& table() const;

    machine& machine_of(node_id node);

    /// Why the cluster is not at rest, with every region serving, all copies in sync and no data
    /// that the catalog does not name; nothing if it is.
    std::optional<std::string> unrest();

    /// Runs until it is at rest and `check` finds no fault. Throws `violation` if that takes
    /// minutes, or copies differ.
    void await_recovery();

    bool is_fed = false; ///< Set it before `found`.
    bool has_filled_a_disk = false;
    timeline time;
    network net{time};
    store catalogs{time};
    std::deque<machine> machines;

private:
    template <class Reply, class Ask>
    void ask(std::size_t via, span patience, callback<Reply> reply, Ask question);

    std::optional<std::string> unrest_of(machine& place) const;
};

} // namespace troupe::simulation
