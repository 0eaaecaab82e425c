// Learns who a Thrift client is before its first call: by Thrift's SASL transport (GSSAPI if the
// node has Kerberos, or PLAIN), or by its certificate.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "actors/runtime/connection.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/principal.hpp"

namespace troupe::thrift {

/// Gets the client, who is null if the node takes no logins, or the refusal with which its calls
/// are to be answered.
using session_maker = std::function<std::shared_ptr<session>(result<principal_ptr>)>;

/// `make_next` makes the session that gets all the input that is no part of a login.
std::shared_ptr<session> make_login_session(connection_ptr link, std::size_t max_request_size,
                                            session_maker make_next);

} // namespace troupe::thrift
