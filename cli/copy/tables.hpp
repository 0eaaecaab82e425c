// Which tables a copy takes, and what it creates for them in the target.
#pragma once

#include <string>
#include <vector>

#include "cli/copy/command.hpp"

namespace troupe::copy {

struct table_pair {
    table_name source;
    /// What the target is created as, under its own name. Of the settings, only the families' that
    /// decide what a read returns are resolved.
    table_schema target;
    bool was_read_only = false;       ///< The target is not, since it must take the copy.
    std::vector<key_range> regions{}; ///< The source's.

    /// For messages.
    std::string label() const;
};

/// Throws `error` for a name that matches nothing, a disabled table, or two with one target.
std::vector<table_pair> choose_tables(client& source, const catalog& contents,
                                      const copy_options& options);

/// Throws `error` if Troupe would refuse the schema, and says which attribute to drop.
void check_troupe_takes(const table_schema& wanted);

/// Throws `error` unless the existing table would read the same cells in the same way.
void check_fits(const table_schema& wanted, const table_schema& existing);

/// Whether a read of it finds anything.
bool holds_rows(client& cluster, const table_name& table);

/// With the source's splits.
void create_target(client& target, const table_pair& table);

} // namespace troupe::copy
