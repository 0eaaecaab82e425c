// A client's credentials, checked and made ready for its links.
#pragma once

#include <memory>
#include <optional>

#include "actors/client/credentials.hpp"
#include "actors/runtime/tls_context.hpp"
#include "protocol/native/login.hpp"

namespace troupe::engine {

struct link_security {
    /// Throws `error` if they are incomplete or at odds, or a file is of no use.
    explicit link_security(const credentials& given);

    std::shared_ptr<tls_context> tls;   ///< Null for plain text.
    std::optional<native::login> login; ///< Empty of a ticket, which each connection gets anew.
    std::string kerberos;
};

} // namespace troupe::engine
