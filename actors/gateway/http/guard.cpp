#include "actors/gateway/http/guard.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "actors/runtime/host_name.hpp"
#include "protocol/model/bytes.hpp"

namespace troupe::http {

namespace {

std::string lower_case(std::string_view text) {
    std::string lower(text);
    absl::AsciiStrToLower(&lower);
    return lower;
}

/// Without the port, the brackets of an IPv6 address or a final dot.
std::string name_in(std::string_view host) {
    const std::size_t colon = host.rfind(':');
    if (colon != host.npos && host.find_first_not_of("0123456789", colon + 1) == host.npos) {
        host = host.substr(0, colon);
    }
    if (host.starts_with('[') && host.ends_with(']')) {
        host = host.substr(1, host.size() - 2);
    } else if (host.ends_with('.')) {
        host.remove_suffix(1);
    }
    return lower_case(host);
}

bool is_ours(const std::string& name, const std::vector<std::string>& known) {
    return is_numeric_host(name) || name == "localhost" ||
           std::ranges::any_of(known, [&](const std::string& each) {
               const std::string pattern = lower_case(each);
               return pattern.starts_with("*.") ? name.ends_with(pattern.substr(1))
                                                : name == pattern;
           });
}

/// The scheme is not compared, since a proxy may have taken off TLS.
bool is_on_host(std::string_view url, std::string_view host) {
    const std::size_t scheme_end = url.find("://");
    if (scheme_end == url.npos) {
        return false;
    }
    url.remove_prefix(scheme_end + 3);
    return lower_case(url.substr(0, url.find('/'))) == lower_case(host);
}

/// Browsers send `Sec-Fetch-Site` only to loopback and over TLS, and `Origin` not with every GET.
bool comes_from_elsewhere(const request& asked, std::string_view host) {
    if (const auto site = asked.header("Sec-Fetch-Site")) {
        return *site != "same-origin" && *site != "none";
    }
    const auto origin = asked.header("Origin");
    const auto page = origin ? origin : asked.header("Referer");
    return page && !is_on_host(*page, host);
}

bool follows_a_link(const request& asked) {
    return asked.method == "GET" && !asked.header("Origin") &&
           asked.header("Sec-Fetch-Dest").value_or("document") == "document";
}

} // namespace

std::optional<std::string> guard::objection_to(const request& asked) const {
    // No browser leaves the header out.
    const std::string_view host = asked.header("Host").value_or("localhost");
    if (!is_ours(name_in(host), host_names)) {
        return fmt::format("this node does not answer to the name {}; call it by its IP address, "
                           "or add the name to the http_hosts setting",
                           quote(name_in(host)));
    }
    if (comes_from_elsewhere(asked, host) && !(allows_links && follows_a_link(asked))) {
        return "a web page of another origin may not use this port; open the address directly";
    }
    return std::nullopt;
}

} // namespace troupe::http
