#include "protocol/model/security_codec.hpp"

#include "protocol/model/access_requests.hpp"
#include "protocol/model/catalog_format.hpp"
#include "protocol/model/security.capnp.h"

namespace troupe {

namespace {

using namespace security_format;
using catalog_format::decode_as;
using catalog_format::encode_as;
using catalog_format::malformed;

/// A list whose elements take no room could otherwise be decoded into far more than was sent.
constexpr std::size_t max_request_size = 1 << 20;

void fill(capnp::List<capnp::Data>::Builder to, const std::vector<std::string>& names) {
    for (unsigned index = 0; const std::string& name : names) {
        to.set(index++, as_data(name));
    }
}

std::vector<std::string> read(capnp::List<capnp::Data>::Reader from) {
    std::vector<std::string> names;
    for (const auto name : from) {
        names.push_back(as_string(name));
    }
    return names;
}

void fill(Permission::Builder to, std::string_view holder, const scope& where, rights held) {
    to.setHolder(as_data(holder));
    to.setNamespace(as_data(where.name_space));
    to.setTable(as_data(where.table));
    to.setFamily(as_data(where.family));
    if (where.qualifier) {
        to.setQualifier(as_data(*where.qualifier));
    }
    to.setRights(raw(held));
}

void fill(Permission::Builder to, const user_permission& entry) {
    fill(to, entry.holder, entry.permission.scope, entry.permission.rights);
}

user_permission read(Permission::Reader from) {
    if (from.getRights() > raw(rights::all)) {
        malformed("it names a right that this version lacks");
    }
    scope where{as_string(from.getNamespace()), as_string(from.getTable()),
                as_string(from.getFamily())};
    if (from.hasQualifier()) {
        where.qualifier = as_view(from.getQualifier());
    }
    return {as_string(from.getHolder()), {std::move(where), rights{from.getRights()}}};
}

unsigned count(const grant_map& grants) {
    unsigned total = 0;
    for (const auto& [where, holders] : grants) {
        total += holders.size();
    }
    return total;
}

void fill(capnp::List<Permission>::Builder to, const grant_map& grants) {
    for (unsigned index = 0; const auto& [where, holders] : grants) {
        for (const auto& [holder, held] : holders) {
            fill(to[index++], holder, where, held);
        }
    }
}

grant_map read(capnp::List<Permission>::Reader from) {
    grant_map grants;
    for (const auto each : from) {
        const user_permission entry = read(each);
        grants[entry.permission.scope][entry.holder] = entry.permission.rights;
    }
    return grants;
}

void fill(Token::Builder to, std::string_view id, const api_token& token) {
    to.setId(as_data(id));
    to.setUser(as_data(token.user));
    to.setDigest(as_data(token.digest));
    to.setExpires(raw(token.expires));
}

api_token read(Token::Reader from) {
    return {as_string(from.getUser()), as_string(from.getDigest()), stamp{from.getExpires()}};
}

void fill(TokenKey::Builder to, const token_key& key) {
    to.setId(key.id);
    to.setSecret(as_data(key.secret));
    to.setMade(raw(key.made));
    to.setExpires(raw(key.expires));
}

token_key read(TokenKey::Reader from) {
    return {from.getId(), as_string(from.getSecret()), stamp{from.getMade()},
            stamp{from.getExpires()}};
}

void fill(State::Builder to, const security_state& state) {
    auto accounts = to.initAccounts(state.accounts.size());
    for (unsigned index = 0; const auto& [name, each] : state.accounts) {
        auto entry = accounts[index++];
        entry.setName(as_data(name));
        entry.setPasswordHash(as_data(each.password_hash));
        fill(entry.initGroups(each.groups.size()), each.groups);
    }
    auto tokens = to.initTokens(state.tokens.size());
    for (unsigned index = 0; const auto& [id, token] : state.tokens) {
        fill(tokens[index++], id, token);
    }
    fill(to.initGrants(count(state.grants)), state.grants);
    auto snapshots = to.initSnapshots(state.snapshot_grants.size());
    for (unsigned index = 0; const auto& [name, grants] : state.snapshot_grants) {
        auto entry = snapshots[index++];
        entry.setName(as_data(name));
        fill(entry.initGrants(count(grants)), grants);
    }
    auto keys = to.initTokenKeys(state.token_keys.size());
    for (unsigned index = 0; const token_key& key : state.token_keys) {
        fill(keys[index++], key);
    }
}

security_state read(State::Reader from) {
    security_state state{.grants = read(from.getGrants())};
    for (const auto each : from.getAccounts()) {
        state.accounts[as_string(each.getName())] = {as_string(each.getPasswordHash()),
                                                     read(each.getGroups())};
    }
    for (const auto each : from.getTokens()) {
        state.tokens[as_string(each.getId())] = read(each);
    }
    for (const auto each : from.getSnapshots()) {
        state.snapshot_grants[as_string(each.getName())] = read(each.getGrants());
    }
    for (const auto each : from.getTokenKeys()) {
        state.token_keys.push_back(read(each));
    }
    return state;
}

struct request_writer {
    Request::Builder to;

    void operator()(const access_call::grant& call) {
        auto fields = to.initGrant();
        fill(fields.initGiven(), call.given);
        fields.setMerges(call.merges);
    }

    void operator()(const access_call::revoke& call) {
        fill(to.initRevoke(), call.taken);
    }

    void operator()(const access_call::list_grants& call) {
        fill(to.initListGrants(), call.holder, call.scope, rights::none);
    }

    void operator()(const access_call::has_permissions& call) {
        auto fields = to.initHasPermissions();
        fields.setUser(as_data(call.user));
        auto list = fields.initPermissions(call.permissions.size());
        for (unsigned index = 0; const permission& each : call.permissions) {
            fill(list[index++], {}, each.scope, each.rights);
        }
    }

    void operator()(const access_call::put_account& call) {
        auto fields = to.initPutAccount();
        fields.setIsNew(call.is_new);
        auto entry = fields.initAccount();
        entry.setName(as_data(call.name));
        if (call.password_hash) {
            entry.setPasswordHash(as_data(*call.password_hash));
        }
        if (call.groups) {
            fill(entry.initGroups(call.groups->size()), *call.groups);
        }
    }

    void operator()(const access_call::remove_account& call) {
        to.setRemoveAccount(as_data(call.name));
    }

    void operator()(const access_call::list_accounts& /*call*/) {
        to.setListAccounts();
    }

    void operator()(const access_call::identify& /*call*/) {
        to.setIdentify();
    }

    void operator()(const access_call::add_token& call) {
        fill(to.initAddToken(), call.id, call.token);
    }

    void operator()(const access_call::remove_token& call) {
        to.setRemoveToken(as_data(call.id));
    }

    void operator()(const access_call::add_token_key& call) {
        fill(to.initAddTokenKey(), call.key);
    }
};

access_call::has_permissions read(Request::HasPermissions::Reader from) {
    access_call::has_permissions call{as_string(from.getUser())};
    for (const auto each : from.getPermissions()) {
        call.permissions.push_back(read(each).permission);
    }
    return call;
}

access_call::put_account read(Request::PutAccount::Reader from) {
    const auto entry = from.getAccount();
    access_call::put_account call{as_string(entry.getName()), from.getIsNew()};
    if (entry.hasPasswordHash()) {
        call.password_hash = as_view(entry.getPasswordHash());
    }
    if (entry.hasGroups()) {
        call.groups = read(entry.getGroups());
    }
    return call;
}

access_request read(Request::Reader from) {
    switch (from.which()) {
    case Request::GRANT:
        return {access_call::grant{read(from.getGrant().getGiven()), from.getGrant().getMerges()}};
    case Request::REVOKE:
        return {access_call::revoke{read(from.getRevoke())}};
    case Request::LIST_GRANTS: {
        const user_permission wanted = read(from.getListGrants());
        return {access_call::list_grants{wanted.permission.scope, wanted.holder}};
    }
    case Request::HAS_PERMISSIONS:
        return {read(from.getHasPermissions())};
    case Request::PUT_ACCOUNT:
        return {read(from.getPutAccount())};
    case Request::REMOVE_ACCOUNT:
        return {access_call::remove_account{as_string(from.getRemoveAccount())}};
    case Request::LIST_ACCOUNTS:
        return {access_call::list_accounts{}};
    case Request::IDENTIFY:
        return {access_call::identify{}};
    case Request::ADD_TOKEN:
        return {access_call::add_token{as_string(from.getAddToken().getId()),
                                       read(from.getAddToken())}};
    case Request::REMOVE_TOKEN:
        return {access_call::remove_token{as_string(from.getRemoveToken())}};
    case Request::ADD_TOKEN_KEY:
        return {access_call::add_token_key{read(from.getAddTokenKey())}};
    }
    malformed("it is a request that this version lacks");
}

void fill(Reply::Builder to, const access_reply& reply) {
    auto grants = to.initGrants(reply.grants.size());
    for (unsigned index = 0; const user_permission& each : reply.grants) {
        fill(grants[index++], each);
    }
    auto held = to.initHeld(reply.held.size());
    for (unsigned index = 0; const bool each : reply.held) {
        held.set(index++, each);
    }
    auto accounts = to.initAccounts(reply.accounts.size());
    for (unsigned index = 0; const account_summary& each : reply.accounts) {
        auto entry = accounts[index++];
        entry.setName(as_data(each.name));
        fill(entry.initGroups(each.groups.size()), each.groups);
        entry.setHasPassword(each.has_password);
        auto tokens = entry.initTokens(each.tokens.size());
        for (unsigned number = 0; const auto& [id, expires] : each.tokens) {
            fill(tokens[number++], id, {.expires = expires});
        }
    }
}

access_reply read(Reply::Reader from) {
    access_reply reply;
    for (const auto each : from.getGrants()) {
        reply.grants.push_back(read(each));
    }
    for (const bool each : from.getHeld()) {
        reply.held.push_back(each);
    }
    for (const auto each : from.getAccounts()) {
        reply.accounts.push_back(
            {as_string(each.getName()), read(each.getGroups()), each.getHasPassword()});
        for (const auto token : each.getTokens()) {
            reply.accounts.back().tokens[as_string(token.getId())] = stamp{token.getExpires()};
        }
    }
    return reply;
}

template <class Root>
auto decode(std::string_view bytes) {
    return decode_as<Root>(
        bytes, [](auto from) { return std::make_shared<const decltype(read(from))>(read(from)); });
}

} // namespace

std::string encode(const security_state& state) {
    return encode_as<State>([&](State::Builder to) { fill(to, state); });
}

std::string encode(const access_request& request) {
    return encode_as<Request>(
        [&](Request::Builder to) { std::visit(request_writer{to}, request.call); });
}

std::string encode(const access_reply& reply) {
    return encode_as<Reply>([&](Reply::Builder to) { fill(to, reply); });
}

std::shared_ptr<const security_state> decode_security_state(std::string_view bytes) {
    return decode<State>(bytes);
}

std::shared_ptr<const access_request> decode_access_request(std::string_view bytes) {
    if (bytes.size() > max_request_size) {
        throw error(error_code::too_large, "a request about access passes 1 MiB; divide it");
    }
    return decode<Request>(bytes);
}

std::shared_ptr<const access_reply> decode_access_reply(std::string_view bytes) {
    return decode<Reply>(bytes);
}

} // namespace troupe
