// The calls by which a client of HBase learns its rights. The decoders throw `error` for what is
// malformed.
#pragma once

#include <vector>

#include "protocol/hbase/client/calls.hpp"
#include "protocol/model/access_requests.hpp"

namespace troupe::hbase {

outgoing_call encode_capabilities_call();

/// Whether the cluster checks access.
bool decode_capabilities(const response& answer);

/// Only for a cluster that does. HBase has served it since 2.2.
outgoing_call encode_permissions_call(const access_call::has_permissions& asked);
std::vector<bool> decode_permissions_held(const response& answer);

} // namespace troupe::hbase
