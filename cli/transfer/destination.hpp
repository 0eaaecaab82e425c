// The table that an import fills. If it is missing, it is made with the families that the file
// names.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "actors/client/client.hpp"
#include "cli/transfer/columns.hpp"
#include "cli/transfer/command.hpp"

namespace troupe::transfer {

/// Whether a write's failure rejects only its row, so that the import goes on.
inline bool is_fault_of_row(const error& failure) {
    return failure.code() == error_code::too_large ||
           failure.code() == error_code::invalid_argument;
}

class destination {
public:
    /// Throws `error` if the table exists and takes no writes.
    destination(client& node, const import_options& options);

    const table_name& name() const {
        return name_;
    }

    /// As `row_sink::admit`. Creates nothing yet, so that a file that is refused leaves no table.
    void admit(column& named);

    /// Creates what has been admitted and does not exist. Returns what to tell the user, if
    /// anything.
    std::string prepare();

private:
    client& node_;
    table_name name_;
    std::string plain_family_;
    std::shared_ptr<const table_schema> existing_;
    std::set<std::string> families_;
    std::vector<family_schema> missing_;
};

} // namespace troupe::transfer
