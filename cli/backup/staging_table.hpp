// Where a table is restored. It gets its own name only when it is whole.
#pragma once

#include <string>

#include "actors/client/client.hpp"
#include "persistence/archive/backup_record.hpp"

namespace troupe::backup {

class staging_table {
public:
    /// Creates it with the source's regions, which stay as they are. Drops those that earlier
    /// restores to the same target have left. The source must outlive it.
    staging_table(client& cluster, const archived_table& source, table_name target);
    staging_table(const staging_table&) = delete;
    staging_table& operator=(const staging_table&) = delete;

    /// Drops it.
    ~staging_table();

    static bool is_one(const table_name& name);

    const table_name& name() const {
        return name_;
    }

    /// Makes the target, in one step. With `replace`, first drops a table of that name.
    void publish(bool replace);

private:
    client& cluster_;
    const archived_table& source_;
    table_name target_;
    table_name name_;
};

} // namespace troupe::backup
