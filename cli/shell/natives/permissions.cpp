// Grants, and who the server takes this shell's user to be.
#include "actors/client/permissions.hpp"

#include "cli/shell/natives/natives.hpp"
#include "protocol/model/access_requests.hpp"

namespace troupe::shell {

namespace {

scope scope_of(const value& request) {
    if (request["table"].nil()) {
        return {request["namespace"].text_or("")};
    }
    const std::string qualifier = request["qualifier"].text_or("");
    return scope::of(table_of(request), request["family"].text_or(""),
                     qualifier.empty() ? std::nullopt : std::optional(qualifier));
}

value describe(const user_permission& entry) {
    const scope& where = entry.permission.scope;
    return record{{"holder", printable(entry.holder)},
                  {"namespace", where.name_space},
                  {"table", where.table.empty() ? "" : where.table_name().text()},
                  {"family", printable(where.family)},
                  {"qualifier", printable(where.qualifier.value_or(""))},
                  {"rights", letters_of(entry.permission.rights)}};
}

/// Nil if the server requires no login.
value login_of(client& server) {
    const auto told =
        attempt([&] { return server.administer(access_control(access_call::identify{})); });
    if (!told.ok() && told.error().code() == error_code::unsupported) {
        return {};
    }
    const account_summary& own = told.value()->accounts.at(0);
    return record{{"user", own.name}, {"groups", list(own.groups.begin(), own.groups.end())}};
}

} // namespace

void define_permission_natives(interpreter& ruby, client& server) {
    ruby.define("grant", [&server](const value& request) {
        grant(server, request["holder"].text(), parse_rights(request["rights"].text()),
              scope_of(request));
        return value();
    });
    ruby.define("revoke", [&server](const value& request) {
        revoke(server, request["holder"].text(), scope_of(request));
        return value();
    });
    ruby.define("permissions", [&server](const value& request) {
        list entries;
        for (const user_permission& each : user_permissions(server, scope_of(request))) {
            entries.push_back(describe(each));
        }
        return value(std::move(entries));
    });
    ruby.define("login", [&server](const value& /*nothing*/) { return login_of(server); });
}

} // namespace troupe::shell
