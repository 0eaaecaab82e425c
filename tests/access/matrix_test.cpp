// Every request of the native wire, with too few rights and with just enough.
#include <functional>
#include <set>

#include <boost/test/unit_test.hpp>

#include "actors/client/permissions.hpp"
#include "actors/security/secrets.hpp"
#include "protocol/model/access_requests.hpp"
#include "protocol/model/feed_peer.hpp"
#include "protocol/model/region_task.hpp"
#include "tests/access/secured.hpp"
#include "tests/support/failure.hpp"

namespace troupe::testing {
namespace {

constexpr rights create = rights::create;
constexpr rights manage = rights::admin;
constexpr rights every = rights::all;

const table_name table{"matrix", "t"};
const scope on_table = scope::of(table);
const scope on_namespace{"matrix"};
const scope on_cluster;

struct trial {
    std::string name;
    rights any_of;
    scope where;
    std::function<void(client&)> run;
};

/// Makes trials, and notes which kinds of request they cover.
struct trials {
    template <class Make>
    void made(std::string name, rights any_of, const scope& where, const Make& make) {
        kinds.insert(admin_request(decltype(make()){}).index());
        all.push_back(
            {std::move(name), any_of, where, [make](client& as) { as.administer(make()); }});
    }

    template <class Request>
    void request(std::string name, rights any_of, const scope& where, const Request& asked) {
        made(std::move(name), any_of, where, [asked] { return asked; });
    }

    template <class Task>
    void task(std::string name, rights any_of, const scope& where, Task asked,
              const std::function<region_descriptor()>& region) {
        tasks.insert(region_task{asked}.asked.index());
        all.push_back({std::move(name), any_of, where,
                       [asked, region](client& as) { as.perform(region(), asked); }});
    }

    void data(std::string name, rights any_of, operation asked) {
        all.push_back({std::move(name), any_of, on_table,
                       [asked = std::move(asked)](client& as) { as.execute(table, asked); }});
    }

    std::vector<trial> all;
    std::set<std::size_t> kinds;
    std::set<std::size_t> tasks;
};

void add_data(trials& list) {
    list.data("put", rights::write, make_put("r", {{"f:q", "v"}}));
    list.data("increment", rights::write, make_increment("r", "f:n"));
    list.data("append", rights::write, make_append("r", "f:q", "w"));
    list.data("get", rights::read, make_get("r"));
    list.data("exists", rights::read, get{.row = "r", .existence_only = true});
    list.data("delete", rights::write, make_delete("gone"));
    list.all.push_back(
        {"scan", rights::read, on_table, [](client& as) { as.scan(table, {}).next(); }});
    list.all.push_back(
        {"aggregate", rights::read, on_table, [](client& as) { as.aggregate(table, {}); }});
}

void add_regions(trials& list, client& root) {
    const auto region = [&root](std::size_t index = 0) {
        return root.administer(admin::locate_table{table})->regions.at(index);
    };
    const auto on_region = [&]<class Request>(const char* name, Request /*kind*/) {
        list.made(name, manage, on_table, [region] { return Request{region().id}; });
    };
    list.request("flush", create | manage, on_table, admin::flush{{table}});
    list.made("compact", create | manage, on_table,
              [region] { return admin::compact{{{}, region().id}}; });
    list.request("split", manage, on_table, admin::split{{table}, "m"});
    list.made("merge", manage, on_table,
              [region] { return admin::merge{{region(0).id, region(1).id}}; });
    on_region("unassign", admin::unassign_region{});
    on_region("assign", admin::assign_region{});
    on_region("move", admin::move_region{});
    on_region("truncate_region", admin::truncate_region{});
    list.request("check a table", manage, on_table, admin::check{table});
    list.task("read_changes", rights::read, on_table, tasks::read_changes{}, region);
    list.task("mark_changes", manage, on_cluster, tasks::mark_changes{}, region);
    list.task("ingest", create | manage, on_table, tasks::ingest{.step = ingest_step::commit},
              region);
}

void add_snapshots(trials& list, client& root) {
    const auto region = [&root] {
        return root.administer(admin::read_catalog{})->snapshots.at("other").table->regions.at(0);
    };
    list.request("snapshot", manage, on_table, admin::take_snapshot{"own", table});
    list.request("clone its own", manage, on_namespace,
                 admin::clone_snapshot{"own", {"matrix", "c"}});
    list.request("clone another's", manage, on_cluster,
                 admin::clone_snapshot{"other", {"matrix", "d"}});
    list.task("list_segments", manage, on_cluster, tasks::list_segments{}, region);
    list.task("read_segment", manage, on_cluster, tasks::read_segment{}, region);
    list.request("disable", create | manage, on_table, admin::disable_table{table});
    list.request("restore its own", manage, on_table, admin::restore_snapshot{"own"});
    list.request("restore another's", manage, on_cluster, admin::restore_snapshot{"other"});
    list.request("drop another's", manage, on_cluster, admin::drop_snapshot{"other"});
    list.request("enable", create | manage, on_table, admin::enable_table{table});
}

void add_schemas(trials& list) {
    const rights either = create | manage;
    list.request("create_namespace", manage, on_cluster, admin::create_namespace{"spare"});
    list.request("alter_namespace", manage, on_cluster, admin::alter_namespace{"matrix"});
    list.request("drop_namespace", manage, on_cluster, admin::drop_namespace{"spare"});
    list.request("create_table", either, on_namespace,
                 admin::create_table{{{"matrix", "u"}, {{"f"}}}});
    list.request("locate_table", every, on_table, admin::locate_table{table});
    list.request("alter_table", either, on_table, admin::alter_table{{table, {{"f"}}}});
    list.request("add_family", either, on_table, admin::add_family{table, {"g"}});
    list.request("alter_family", either, on_table, admin::alter_family{table, {"g"}});
    list.request("drop_family", either, on_table, admin::drop_family{table, "g"});
    list.request("disable", either, on_table, admin::disable_table{table});
    list.request("truncate", either, on_table, admin::truncate_table{table});
    list.request("disable", either, on_table, admin::disable_table{table});
    list.request("drop_table", either, on_table, admin::drop_table{table});
}

void add_cluster(trials& list) {
    const auto add = [&](const char* name, const auto& request) {
        list.request(name, manage, on_cluster, request);
    };
    add("set_switch", admin::set_switch{cluster_switch::cleaner});
    add("balance", admin::balance{});
    add("drain", admin::drain_node{});
    add("remove", admin::remove_node{});
    add("change_peer", admin::change_peer{"none", admin::peer_action::remove});
    add("add a user", access_control(access_call::put_account{"guest", true}));
    add("add its token",
        access_control(access_call::add_token{"id", {"guest", security::digest_of_token("")}}));
    add("remove its token", access_control(access_call::remove_token{"id"}));
    add("remove it", access_control(access_call::remove_account{"guest"}));
    for (const scope& where : {on_table, on_namespace, on_cluster}) {
        const user_permission entry{"guest", {where, rights::execute}};
        list.request("grant", manage, where, access_control(access_call::grant{entry}));
        list.request("list grants", manage, where, access_control(access_call::list_grants{where}));
        list.request("ask for another", manage, where,
                     access_control(access_call::has_permissions{"guest", {entry.permission}}));
        list.request("revoke", manage, where, access_control(access_call::revoke{entry}));
    }
}

bool is_denied(const trial& tried, client& as) {
    return reports(failure_of([&] { tried.run(as); }), error_code::access_denied,
                   "Insufficient permissions for user 'probe'");
}

} // namespace

BOOST_FIXTURE_TEST_CASE(each_request_is_refused_with_too_few_rights_and_served_with_just_enough,
                        secured_node) {
    root.administer(admin::create_namespace{"matrix"});
    root.create_table("matrix:t", {"f"});
    root.create_table("matrix:neighbour", {"f"});
    root.administer(admin::take_snapshot{"other", table});
    const auto probe = user("probe");
    grant(root, "probe", every, scope::of({"matrix", "neighbour"}));

    trials list;
    add_data(list);
    add_regions(list, root);
    add_snapshots(list, root);
    add_cluster(list);
    add_schemas(list);
    // Every user may send read_catalog and read_status.
    BOOST_TEST(list.kinds.size() + 2 == std::variant_size_v<admin_request>);
    BOOST_TEST(list.tasks.size() == std::variant_size_v<decltype(region_task::asked)>);

    // On a single node with no feed, these get past the check and no further.
    const std::set<std::string> fail_later{"drain",        "remove",       "change_peer",
                                           "read_changes", "mark_changes", "read_segment"};
    for (const trial& tried : list.all) {
        BOOST_TEST_CONTEXT(tried.name << " on " << tried.where.text()) {
            // All the other rights everywhere, and the needed ones on the next narrower scope.
            const scope narrower = tried.where == on_cluster ? on_namespace : on_table;
            grant(root, "probe", without(every, tried.any_of));
            if (tried.where != on_table) {
                grant(root, "probe", every, narrower);
            }
            BOOST_TEST(is_denied(tried, *probe));
            revoke(root, "probe");
            revoke(root, "probe", narrower);

            const auto least = static_cast<rights>(raw(tried.any_of) & -raw(tried.any_of));
            grant(root, "probe", least, tried.where);
            const std::optional<error> failure = failure_of([&] { tried.run(*probe); });
            BOOST_TEST((!failure || (fail_later.contains(tried.name) &&
                                     failure->code() != error_code::access_denied)),
                       (failure ? failure->what() : ""));
            if (tried.name != "drop_table") {
                revoke(root, "probe", tried.where);
            }
        }
    }
}

BOOST_FIXTURE_TEST_CASE(no_request_is_served_without_credentials_or_with_wrong_ones, secured_node) {
    add_user(root, "known");
    for (const client_options& options :
         {keys.anonymous(node), keys.with_password(node, "known", "not the password"),
          keys.with_password(node, "unknown", "not the password"),
          keys.with_token(node, security::make_token())}) {
        const auto failure = failure_of([&] { client(options).administer(admin::read_catalog{}); });
        BOOST_TEST(reports(failure, error_code::not_authenticated, ""));
    }
}

BOOST_FIXTURE_TEST_CASE(no_request_is_served_on_a_connection_whose_account_has_gone, secured_node) {
    root.create_table("kept", {"f"});
    const auto gone = user("gone", {"ops"});
    gone->table("kept").put("r", "f:q", "v");
    root.administer(access_control(access_call::remove_account{"gone"}));

    trials list;
    add_data(list);
    add_cluster(list);
    add_schemas(list);
    list.all.push_back({.run = [](client& as) { as.table("kept").get("r"); }});
    for (const trial& tried : list.all) {
        BOOST_TEST(
            reports(failure_of([&] { tried.run(*gone); }), error_code::not_authenticated, ""),
            tried.name);
    }
}

} // namespace troupe::testing
