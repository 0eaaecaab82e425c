#include "protocol/hbase/client/permissions.hpp"

#include <algorithm>

#include "protocol/hbase/admin.pb.h"
#include "protocol/hbase/admin_access.hpp"
#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {

outgoing_call encode_capabilities_call() {
    return {"getSecurityCapabilities"};
}

bool decode_capabilities(const response& answer) {
    const auto listed = parse_message<pb::Numbers>(answer.message);
    return std::ranges::count(listed.value(), std::uint64_t{authorization}) > 0;
}

outgoing_call encode_permissions_call(const access_call::has_permissions& asked) {
    return {"HasUserPermissions", encode_question(asked)};
}

std::vector<bool> decode_permissions_held(const response& answer) {
    const auto listed = parse_message<pb::Numbers>(answer.message);
    return {listed.value().begin(), listed.value().end()};
}

} // namespace troupe::hbase
