// A coordinator on fake nodes. A single node keeps its catalog in a file in memory, and a cluster
// in a store that fails on demand. Nodes are numbered from 1, and node 1 starts as coordinator.
#pragma once

#include "actors/coordinator/coordinator.hpp"
#include "tests/coordinator/fake_nodes.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe {

using pending_reply = std::shared_ptr<std::optional<result<admin_reply>>>;

table_name named(std::string_view table);
table_schema schema_of(std::string_view table, attribute_map attributes = {});

/// That many minus one, in order.
std::vector<std::string> keys_for(std::size_t regions);

struct fake_store final : catalog_store {
    enum class fault : std::uint8_t { none, lose_request, lose_answer };

    catalog_ptr load() override;
    void compare_and_set(const catalog_ptr& before, const catalog_ptr& next) override;

    catalog_ptr contents;
    bool down = false;
    fault next_fault = fault::none;
    bool fault_takes_it_down = false;
    std::size_t writes = 0;
};

struct fake_cluster {
    /// Zero for a single node. Node n is in zone n modulo `zones`.
    explicit fake_cluster(int nodes = 0, int zones = 1);

    /// A single node as after a power cut, or in a cluster a takeover.
    void restart(std::uint64_t seed = memory_file_system::drop_unsynced);

    /// As another node does. The coordinator is not told.
    void write_behind(const std::function<void(catalog&)>& edit);

    void enrol(int node, std::string zone = "0");
    void set_down(int node, bool down);
    void set_leaving(int node, bool leaving);

    /// A new data directory, `successor`, enrols at the node's address.
    void wipe(int node, int successor);

    pending_reply send(admin_request request);

    /// Runs the calls that wait, and those that follow from them.
    void settle();
    void pass(std::chrono::milliseconds duration);

    /// Sends it, and lets time pass until it is answered. Throws its error.
    admin_reply run(admin_request request);
    admin_reply await(const pending_reply& pending);

    /// Whether it fails with this code, and changes no table or snapshot.
    bool refuses(admin_request request, error_code code);

    void report(const region_load& load);

    /// With the family `f`.
    void create(std::string_view table, std::vector<std::string> split_keys = {},
                attribute_map attributes = {});

    const table_entry& entry(std::string_view table) const;
    region_id region(std::string_view table, std::size_t index) const;
    int primary(std::string_view table, std::size_t index = 0) const;
    const node_tally& tally(int node) const;
    std::size_t events(std::string_view first_word) const;

    /// The regions' start keys but the first, joined by spaces.
    std::string splits(std::string_view table) const;

    /// Whether the write was acknowledged.
    bool put(std::string_view table, const std::string& row);

    /// A row for each letter.
    void fill(std::string_view table, std::string_view letters);

    /// As the primaries have them.
    row_set rows(const table_entry& table) const;

    /// The rows, joined by nothing.
    std::string letters(std::string_view table) const;

    /// Whether no change is listed, and so nothing is held or kept for one.
    bool is_tidy() const;

    /// Whether each region has that many copies: in sync, on nodes that are up, and alike.
    bool has_copies(std::string_view table, std::size_t copies) const;

    std::unique_ptr<memory_file_system> files = std::make_unique<memory_file_system>();
    std::unique_ptr<catalog_store> file;
    fake_store store;
    fake_nodes host;
    bool halted = false;
    bool reports_traffic = false; ///< Each second, for every table.
    std::unique_ptr<coordinator_port> core;

    static constexpr std::uint64_t max_region_size = 100 << 20;

private:
    void tick(int count);
    void report_traffic();
};

struct three_nodes : fake_cluster {
    three_nodes() : fake_cluster(3) {}
};

struct five_nodes : fake_cluster {
    five_nodes() : fake_cluster(5) {}
};

inline node_id node_numbered(int number) {
    return node_id{static_cast<std::uint64_t>(number)};
}

} // namespace troupe
