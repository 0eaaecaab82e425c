// A coordinator on a fake host and a catalog file in memory, with a clock that tests set.
#pragma once

#include "actors/coordinator/coordinator.hpp"
#include "tests/coordinator/fake_host.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe {

using pending_reply = std::shared_ptr<std::optional<result<admin_reply>>>;

table_name named(std::string_view table);
table_schema schema_of(std::string_view table, attribute_map attributes = {});

struct fake_node {
    fake_node();

    /// As after a power cut: discards what the catalog does not name, and starts.
    void restart(std::uint64_t seed = memory_file_system::drop_unsynced);

    pending_reply send(admin_request request);
    void settle();

    /// Sends it and runs everything. Throws its error.
    admin_reply run(admin_request request);

    /// Whether it fails with this code, and changes nothing that clients see.
    bool refuses(admin_request request, error_code code);

    /// With the family `f`.
    void create(std::string_view table, std::vector<std::string> split_keys = {},
                attribute_map attributes = {});

    const table_entry& entry(std::string_view table) const;
    region_id region(std::string_view table, std::size_t index) const;

    /// The regions' start keys but the first, joined by spaces.
    std::string splits(std::string_view table) const;

    /// Whether the write was acknowledged, as it is by any open region that is not sealed.
    bool put(std::string_view table, const std::string& row);

    /// A row for each letter.
    void fill(std::string_view table, std::string_view letters);

    row_set rows(const table_entry& table) const;

    /// The rows, joined by nothing.
    std::string letters(std::string_view table) const;

    /// Whether exactly the right regions are open, as the catalog has them, and no other is stored.
    bool is_tidy() const;

    std::unique_ptr<memory_file_system> files = std::make_unique<memory_file_system>();
    std::unique_ptr<catalog_store> store;
    fake_host host;
    stamp now{1'000'000};
    std::vector<std::string> warnings;
    bool halted = false;
    std::unique_ptr<coordinator> core;

    static constexpr std::uint64_t max_region_size = 100 << 20;
};

} // namespace troupe
