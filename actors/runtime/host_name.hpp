// Hosts as text, with no look-up.
#pragma once

#include <string>
#include <string_view>

#include <arpa/inet.h>

namespace troupe {

/// Of `HOST:PORT`, as a connection names its peer. An IPv6 address keeps its brackets.
inline std::string host_part(std::string_view address) {
    return std::string(address.substr(0, address.rfind(':')));
}

/// Whether it is an IPv4 address or an IPv6 one without brackets, rather than a name.
inline bool is_numeric_host(const std::string& host) {
    in6_addr parsed{};
    return inet_pton(AF_INET, host.c_str(), &parsed) == 1 ||
           inet_pton(AF_INET6, host.c_str(), &parsed) == 1;
}

} // namespace troupe
