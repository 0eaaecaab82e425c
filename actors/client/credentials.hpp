// How a client knows its nodes, and how they know it.
#pragma once

#include <string>

namespace troupe {

/// A password, a token or a ticket takes the place of the certificate. None is sent in plain text,
/// except over loopback.
struct credentials {
    bool tls = false; ///< Implied by `authority` and by `certificate`.

    // Paths of PEM files, read again for each new connection.
    std::string authority{}; ///< Who vouches for the nodes; by default the system's authorities.
    std::string certificate{};
    std::string key{};

    std::string user{}; ///< Whose password it is.
    std::string password{};
    std::string token{};

    /// To log in with the ticket that `kinit` left: the nodes' service, such as `hbase`, or their
    /// principal, such as `hbase/_HOST@EXAMPLE.ORG`.
    std::string kerberos{};
};

} // namespace troupe
