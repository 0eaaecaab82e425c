// An HBase's tables in the terms of Troupe's catalog, from its master and its hbase:meta.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "actors/hbase_client/registry.hpp"
#include "protocol/hbase/client/catalog.hpp"

namespace troupe::hbase {

/// A region's one replica has as its node the pool's number for the link to its server.
class remote_catalog {
public:
    remote_catalog(server_pool& servers, registry& finder) : servers_(servers), registry_(finder) {}

    /// Tries once. `reply` never runs within this call.
    void serve(const admin_request& request, callback<admin_reply> reply);

    /// Of a region that `locate_table` has given.
    const std::string& name_of(region_id region) const {
        return *names_[raw(region) - 1];
    }

private:
    using schema_ptr = std::shared_ptr<const table_schema>;

    struct lookup {
        schema_ptr schema;
        rpc_link& meta;
        callback<admin_reply> reply;
        region_listing listing{};
    };

    void serve_at(const landmarks& found, const admin_request& request,
                  const callback<admin_reply>& reply);
    void read_catalog(const landmarks& found, const callback<admin_reply>& reply);
    void locate(const landmarks& found, const table_name& table,
                const callback<admin_reply>& reply);
    void read_meta(const std::shared_ptr<lookup>& sought, const scan_request& request);
    table_entry_ptr entry_for(const lookup& sought);
    void create(rpc_link& master, const outgoing_call& call, const callback<admin_reply>& reply);
    void await_procedure(rpc_link& master, std::uint64_t procedure,
                         const callback<admin_reply>& reply);

    server_pool& servers_;
    registry& registry_;
    /// So that finding a region again needs no master.
    std::map<table_name, schema_ptr> schemas_;
    std::map<std::string, region_id> ids_;
    std::vector<const std::string*> names_;
};

} // namespace troupe::hbase
