// What a client of HBase reads to find its way, and the calls that list and create tables. The
// decoders throw `error` for what is malformed.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/hbase/client/calls.hpp"
#include "protocol/model/admin.hpp"
#include "protocol/model/query.hpp"
#include "protocol/model/row.hpp"

namespace troupe::hbase {

/// The protobuf message in a znode.
std::string_view znode_message(std::string_view data);

// Each reads a znode's message or the registry's response. A server is given as `HOST:PORT`, and is
// empty if there is none.
std::string decode_cluster_id(std::string_view message);
std::string decode_server(std::string_view message);

/// From the registry's response alone.
std::string decode_meta_server(std::string_view message);

struct listed_region {
    std::string name;
    key_range range{};
    std::string server{}; ///< Empty if it has never been assigned.
};

/// Gathers one table's rows of hbase:meta.
class region_listing {
public:
    static scan scan_for(const table_name& table);

    /// The pieces of rows, in order.
    void add(const row_view& row);

    bool enabled() const {
        return enabled_;
    }

    /// Those that serve, in key order. Throws `error` (region_not_serving) unless they cover every
    /// key once, as they may not while the table changes.
    std::vector<listed_region> regions(const table_name& table) const;

private:
    struct row_state {
        listed_region region;
        bool serves = false;
    };

    std::vector<row_state> rows_;
    bool enabled_ = true;
};

/// Of one table, or with null of all but the system's. The schemas are not resolved, since they
/// may hold what Troupe refuses.
outgoing_call encode_list_schemas(const table_name* only);
std::vector<table_schema> decode_schemas(const response& answer);

outgoing_call encode_list_namespaces();
std::map<std::string, attribute_map, std::less<>> decode_namespaces(const response& answer);

outgoing_call encode_creation(const admin::create_namespace& request);
outgoing_call encode_creation(const admin::create_table& request);

/// Zero if the work is done already.
std::uint64_t decode_procedure_id(const response& answer);

outgoing_call encode_procedure_poll(std::uint64_t procedure);

/// Whether it has finished. Throws its `error` if it has failed.
bool decode_procedure_state(const response& answer);

} // namespace troupe::hbase
