#include "protocol/model/security.hpp"

#include "protocol/model/principal.hpp"

namespace troupe {

const principal_ptr& internal_principal() {
    static const principal_ptr node =
        std::make_shared<principal>(principal{.method = login_method::internal});
    return node;
}

const security_state& security_of(const catalog& contents) {
    static const security_state empty;
    return contents.security ? *contents.security : empty;
}

} // namespace troupe
