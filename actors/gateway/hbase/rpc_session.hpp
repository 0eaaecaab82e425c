// One connection of HBase's RPC. A call that is malformed or too large fails alone; bytes that are
// no call at all end the connection, with an exception that says why.
#pragma once

#include <memory>

#include "actors/runtime/connection.hpp"

namespace troupe::hbase {

class gateway_state;

std::shared_ptr<session> make_rpc_session(connection_ptr link,
                                          std::shared_ptr<gateway_state> gateway);

} // namespace troupe::hbase
