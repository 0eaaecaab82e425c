// Grants, through a client. These throw `error`, which is `unsupported` if the node requires no
// login. A holder is a user, or `@` and a group.
#pragma once

#include <string>
#include <vector>

#include "actors/client/client.hpp"
#include "protocol/model/permission.hpp"

namespace troupe {

/// Adds to what the holder has on that scope.
void grant(client& cluster, std::string holder, rights given, scope where = {});

/// Leaves what the holder has on wider and on narrower scopes.
void revoke(client& cluster, std::string holder, scope where = {}, rights taken = rights::all);

/// The grants on the cluster, on a namespace, or within a table.
std::vector<user_permission> user_permissions(client& cluster, scope where = {});

/// Whether the user, or else this client's own, holds all of these rights on the scope.
bool has_permission(client& cluster, rights wanted, scope where = {}, std::string user = {});

/// As `has_permission` for this client's own user, but true where the cluster checks nothing.
bool is_permitted(client& cluster, rights wanted, scope where = {});

} // namespace troupe
