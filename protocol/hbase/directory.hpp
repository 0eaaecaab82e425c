// A catalog as HBase's clients see it: with names for its regions, and with HBase's two system
// tables, which are views of it. Immutable, and so shared freely.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "protocol/model/catalog.hpp"

namespace troupe::hbase {

inline constexpr region_id meta_region{std::numeric_limits<std::uint64_t>::max()};
inline constexpr region_id namespace_region{raw(meta_region) - 1};

inline bool is_system_region(region_id region) {
    return region >= namespace_region;
}

/// The master and the one region server.
struct server_name {
    std::string host;
    std::uint16_t port = 0;
    stamp started{};
};

struct named_region {
    std::string name;         ///< `TABLE,START KEY,CREATED.ENCODED NAME.`
    std::string encoded_name; ///< The MD5 of what precedes it in the name.
    const table_entry* table = nullptr;
    const region_descriptor* descriptor = nullptr;

    bool is_open() const {
        return table->enabled && descriptor->assigned;
    }
};

struct named_table {
    std::string name;
    table_entry_ptr entry;
    std::vector<named_region> regions;
};

class directory {
public:
    using table_map = std::map<std::string_view, std::shared_ptr<const named_table>>;

    /// Takes from `previous`, if there is one, the names of the tables that have not changed.
    directory(catalog_ptr contents, server_name server, const directory* previous = nullptr);

    const troupe::catalog& catalog() const {
        return *catalog_;
    }

    const server_name& server() const {
        return server_;
    }

    const table_map& tables() const {
        return tables_;
    }

    const named_table* find_table(std::string_view name) const;

    /// Throws `error` (table_not_found).
    const named_table& table(const table_name& name) const;

    /// By its full or its encoded name. Throws `error` (region_not_found).
    const named_region& region(std::string_view name) const;

    /// The same, for a region server's calls. Throws `error` (region_not_serving).
    const named_region& open_region(std::string_view name) const;

private:
    void add(const table_entry_ptr& entry, const directory* previous);
    const named_region* find_region(std::string_view name) const;

    catalog_ptr catalog_;
    server_name server_;
    table_map tables_;
    absl::flat_hash_map<std::string_view, const named_region*> regions_; ///< By encoded name.
};

using directory_ptr = std::shared_ptr<const directory>;

} // namespace troupe::hbase
