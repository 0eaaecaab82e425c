// From Kerberos principals to users.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "actors/kerberos/options.hpp"
#include "protocol/model/principal.hpp"

namespace troupe::kerberos {

/// As Hadoop's default rule: `alice/any@REALM` is `alice`. A name with no realm is itself. Throws
/// `error` (access_denied) for another realm or another form.
std::string short_name(std::string_view name, const std::vector<std::string>& realms);

/// `who` if `asked` is empty or its own name, and otherwise the user for whom it is a proxy. Throws
/// `error` (access_denied) if it may not be one.
principal_ptr act_as(principal_ptr who, std::string_view asked, const kerberos_options& options);

} // namespace troupe::kerberos
