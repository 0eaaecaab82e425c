// Where the regions of the tables in use are, as far as the engine knows.
#pragma once

#include <map>

#include "actors/client/engine/channel.hpp"
#include "actors/client/engine/timing.hpp"

namespace troupe::engine {

class locations {
public:
    explicit locations(channel& node) : node_(node) {}

    /// Null if the table must be located first.
    table_entry_ptr cached(const table_name& table) const;

    /// Asks a node once, unless it is cached; then `reply` runs within the call. A disabled table
    /// is an error.
    void find(const table_name& table, callback<table_entry_ptr> reply);

    /// As the channel's. A forwarded request succeeds even if its region has moved, so the table is
    /// then located anew from time to time.
    route route_to(const table_entry_ptr& table, const region_descriptor& region, intent purpose);

    /// Drops or renews the entry by which a request was routed, if `failure` casts doubt on it.
    void learn_from(const error& failure, const table_entry_ptr& used, const route& way);

    void clear() {
        tables_.clear();
    }

private:
    struct location {
        table_entry_ptr entry;
        clock::time_point found = clock::now();
        bool renewing = false;
    };

    /// Null if another entry has taken its place.
    location* holder_of(const table_entry_ptr& entry);

    void ask(const table_name& table, callback<table_entry_ptr> reply);
    void renew(location& held);

    channel& node_;
    std::map<table_name, location> tables_;
};

} // namespace troupe::engine
