// A node's Kerberos settings.
#pragma once

#include <chrono>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "actors/sasl/layer.hpp"

namespace troupe {

struct kerberos_options {
    std::string keytab;

    /// `_HOST` is the name that the node advertises. With no realm, it has the keytab's.
    std::string principal = "hbase/_HOST";

    /// The least that a connection without TLS must have.
    sasl::protection protection = sasl::protection::privacy;

    /// Whose users are known by their short names. If none, the realm of `principal`.
    std::vector<std::string> realms;

    /// Each is a proxy, and a user that it may act as, or `*`.
    std::set<std::pair<std::string, std::string>> proxies;

    std::chrono::milliseconds token_lifetime = std::chrono::days(7);
};

} // namespace troupe
