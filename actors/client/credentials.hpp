// How a client knows its nodes, and how they know it.
#pragma once

#include <string>

namespace troupe {

/// A password or a token takes the place of the certificate. Neither is sent in plain text, except
/// over loopback.
struct credentials {
    bool tls = false; ///< Implied by `authority` and by `certificate`.

    // Paths of PEM files, read again for each new connection.
    std::string authority{}; ///< Who vouches for the nodes; by default the system's authorities.
    std::string certificate{};
    std::string key{};

    std::string user{}; ///< Whose password it is.
    std::string password{};
    std::string token{};
};

} // namespace troupe
