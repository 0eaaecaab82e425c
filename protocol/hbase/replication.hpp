// The entries of its log that an HBase sends to a peer, with AdminService.ReplicateWALEntry.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "protocol/model/schema.hpp"
#include "protocol/model/write.hpp"

namespace troupe::hbase {

struct replicated_table {
    std::vector<write> writes;  ///< One for each row of each entry, in the order of the log.
    bool has_bulk_load = false; ///< The source has loaded files, whose cells its log lacks.
};

/// Leaves out HBase's notes to itself, such as of flushes. Throws `error` if it is malformed.
std::map<table_name, replicated_table> decode_replication(std::string_view message,
                                                          std::string_view cell_block);

} // namespace troupe::hbase
