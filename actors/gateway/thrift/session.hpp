// One Thrift connection. Its calls are served one after another, as HBase serves them.
#pragma once

#include <memory>

#include "actors/gateway/thrift/methods.hpp"

namespace troupe::thrift {

/// `methods` must outlive the session.
std::shared_ptr<session> make_session(const connection_ptr& link,
                                      const std::shared_ptr<backend>& node,
                                      const method_table& methods);

} // namespace troupe::thrift
