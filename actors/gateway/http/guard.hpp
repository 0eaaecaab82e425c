// Keeps web pages of other origins from using a visitor's browser to reach the node.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "actors/gateway/http/message.hpp"

namespace troupe::http {

struct guard {
    /// The names by which the port may be called, beside IP addresses and `localhost`. Any other
    /// could be a stranger's, made to resolve to this machine. `*.example.org` covers a domain.
    std::vector<std::string> host_names;

    /// Lets a link on another site open a page. Only for a port where no GET changes anything.
    bool allows_links = false;

    /// Why the request must not be served, if it must not.
    std::optional<std::string> objection_to(const request& asked) const;
};

} // namespace troupe::http
