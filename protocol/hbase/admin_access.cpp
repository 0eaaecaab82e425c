// The calls on permissions, of the master and of the endpoint.
#include "protocol/hbase/admin_access.hpp"

#include <algorithm>
#include <array>

#include "protocol/hbase/access.pb.h"
#include "protocol/hbase/admin_methods.hpp"
#include "protocol/model/access_requests.hpp"

namespace troupe::hbase {
namespace {

using action_list = google::protobuf::RepeatedField<std::uint32_t>;

constexpr std::uint32_t action_count = 5;
constexpr std::size_t max_message_size = 256 << 10;

rights rights_of(const action_list& actions) {
    rights named = rights::none;
    for (const std::uint32_t action : actions) {
        if (action >= action_count) {
            throw error(error_code::invalid_argument, "a permission has an unknown action");
        }
        named = named | static_cast<rights>(1U << action);
    }
    return named;
}

void add_actions(rights held, action_list& to) {
    for (std::uint32_t action = 0; action < action_count; ++action) {
        if (has_any(held, static_cast<rights>(1U << action))) {
            to.Add(action);
        }
    }
}

/// As in HBase, an empty qualifier is none.
template <class Message>
scope table_scope(const Message& named) {
    return scope::of(table_name::parse(from_message(named.table()).text()), named.family(),
                     named.qualifier().empty() ? std::nullopt : std::optional(named.qualifier()));
}

permission read_permission(const pb::TablePermission& given) {
    return {table_scope(given), rights_of(given.actions())};
}

/// One that is malformed must not be taken for a wider one.
permission read_permission(const pb::Permission& given) {
    if (given.type() == pb::Permission::TABLE) {
        return read_permission(given.on_table());
    }
    if (given.type() == pb::Permission::NAMESPACE && !given.on_namespace().name().empty()) {
        return {{given.on_namespace().name()}, rights_of(given.on_namespace().actions())};
    }
    if (!given.has_type() || given.type() != pb::Permission::GLOBAL) {
        throw error(error_code::invalid_argument, "a permission does not say what it is on");
    }
    return {{}, rights_of(given.on_cluster().actions())};
}

user_permission read_user_permission(std::string_view message) {
    const auto given = parse_message<pb::UserPermission>(find_bytes(message, 1));
    return {given.user(), read_permission(given.permission())};
}

void fill(pb::Permission& to, const permission& held) {
    const scope& where = held.scope;
    if (where.is_global()) {
        to.set_type(pb::Permission::GLOBAL);
        add_actions(held.rights, *to.mutable_on_cluster()->mutable_actions());
    } else if (where.table.empty()) {
        to.set_type(pb::Permission::NAMESPACE);
        to.mutable_on_namespace()->set_name(where.name_space);
        add_actions(held.rights, *to.mutable_on_namespace()->mutable_actions());
    } else {
        to.set_type(pb::Permission::TABLE);
        pb::TablePermission& table = *to.mutable_on_table();
        *table.mutable_table() = to_message(where.table_name());
        if (!where.family.empty()) {
            table.set_family(where.family);
        }
        if (where.qualifier) {
            table.set_qualifier(*where.qualifier);
        }
        add_actions(held.rights, *table.mutable_actions());
    }
}

// Each of these makes the request of a call.

admin::access_control grant(std::string_view message) {
    return access_control(
        access_call::grant{read_user_permission(message), find_number(message, 2) != 0});
}

admin::access_control revoke(std::string_view message) {
    return access_control(access_call::revoke{read_user_permission(message)});
}

admin::access_control list_grants(std::string_view message) {
    const auto asked = parse_message<pb::ListPermissions>(message);
    return access_control(access_call::list_grants{
        asked.has_table() ? table_scope(asked) : scope{asked.name_space()}, asked.user()});
}

admin::access_control has_permissions(std::string_view message) {
    const auto asked = parse_message<pb::HasPermissions>(message);
    access_call::has_permissions call{asked.user()};
    for (const pb::Permission& each : asked.permissions()) {
        call.permissions.push_back(read_permission(each));
    }
    return access_control(std::move(call));
}

admin::access_control has_table_permission(std::string_view message) {
    const auto asked = parse_message<pb::TablePermission>(find_bytes(message, 1));
    return access_control(access_call::has_permissions{std::string(find_bytes(message, 2)),
                                                       {read_permission(asked)}});
}

admin::access_control has_own_permissions(std::string_view message) {
    access_call::has_permissions call;
    const auto asked = parse_message<pb::Items>(message);
    for (const std::string& each : asked.item()) {
        call.permissions.push_back(read_permission(parse_message<pb::Permission>(each)));
    }
    return access_control(std::move(call));
}

// Each of these words a response.

std::string encode_grants(const access_reply& reply) {
    pb::Items response;
    for (const user_permission& each : reply.grants) {
        pb::UserPermission listed;
        listed.set_user(each.holder);
        fill(*listed.mutable_permission(), each.permission);
        response.add_item(listed.SerializeAsString());
    }
    return response.SerializeAsString();
}

std::string encode_held(const access_reply& reply) {
    pb::Numbers response;
    for (const bool held : reply.held) {
        response.add_value(held ? 1 : 0);
    }
    return response.SerializeAsString();
}

std::string confirm(const access_reply& reply) {
    if (std::ranges::count(reply.held, false) > 0) {
        throw error(error_code::access_denied,
                    "Insufficient permissions: the user lacks one of those named");
    }
    return {};
}

using request_reader = admin::access_control (*)(std::string_view);
using response_encoder = std::string (*)(const access_reply&);

admin::access_control read_request(request_reader read, std::string_view message) {
    if (message.size() > max_message_size) {
        throw error(error_code::too_large, "a call about permissions passes 256 KiB; divide it");
    }
    return decoding([&] { return read(message); });
}

template <request_reader Read, response_encoder Encode>
admin_plan ask(const admin_call& call) {
    admin_plan plan = awaited(read_request(Read, call.message));
    plan.respond = [](const admin_outcome& outcome) {
        return Encode(*std::get<access_reply_ptr>(outcome.replies.front()));
    };
    return plan;
}

admin_plan capabilities(const admin_call& call) {
    pb::Numbers response;
    if (call.names->checks_access()) {
        response.add_value(secure_authentication);
        response.add_value(authorization);
    } else {
        response.add_value(simple_authentication);
    }
    return answered(response.SerializeAsString());
}

constexpr auto methods = std::to_array<admin_method>({
    {master_service, "Grant", ask<grant, confirm>},
    {master_service, "Revoke", ask<revoke, confirm>},
    {master_service, "GetUserPermissions", ask<list_grants, encode_grants>},
    {master_service, "HasUserPermissions", ask<has_permissions, encode_held>},
    {master_service, "getSecurityCapabilities", capabilities},
});

struct endpoint_method {
    std::string_view name;
    request_reader read;
    response_encoder encode;
    std::string_view response_class;
};

#define TROUPE_RESPONSE_OF(name)                                                                   \
    "org.apache.hadoop.hbase.protobuf.generated.AccessControlProtos$" name "Response"

constexpr auto endpoint_methods = std::to_array<endpoint_method>({
    {"Grant", grant, confirm, TROUPE_RESPONSE_OF("Grant")},
    {"Revoke", revoke, confirm, TROUPE_RESPONSE_OF("Revoke")},
    {"GetUserPermissions", list_grants, encode_grants, TROUPE_RESPONSE_OF("GetUserPermissions")},
    {"CheckPermissions", has_own_permissions, confirm, TROUPE_RESPONSE_OF("CheckPermissions")},
    {"HasPermission", has_table_permission, encode_held, TROUPE_RESPONSE_OF("HasPermission")},
});

#undef TROUPE_RESPONSE_OF

} // namespace

std::span<const admin_method> access_methods() {
    return methods;
}

access_endpoint_plan plan_access_endpoint(std::string_view method, std::string_view message) {
    const auto* const found = std::ranges::find(endpoint_methods, method, &endpoint_method::name);
    if (found == endpoint_methods.end()) {
        throw error(error_code::unsupported, "AccessControlService has no method " + quote(method));
    }
    return {read_request(found->read, message), [found](const access_reply& reply) {
                return endpoint_answer{found->response_class, found->encode(reply)};
            }};
}

std::string encode_question(const access_call::has_permissions& asked) {
    pb::HasPermissions message;
    if (!asked.user.empty()) {
        message.set_user(asked.user);
    }
    for (const permission& each : asked.permissions) {
        fill(*message.add_permissions(), each);
    }
    return message.SerializeAsString();
}

} // namespace troupe::hbase
