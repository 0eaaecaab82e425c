// What grants mean for cells and lists, and how they and accounts come and go.
#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>

#include <boost/test/unit_test.hpp>

#include "actors/client/permissions.hpp"
#include "actors/security/secrets.hpp"
#include "protocol/filter_language/parser.hpp"
#include "protocol/model/access_requests.hpp"
#include "tests/access/secured.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/failure.hpp"
#include "tests/support/zookeeper.hpp"

namespace troupe::testing {
namespace {

bool is_denied(const std::function<void()>& work, std::string_view words = {}) {
    return reports(failure_of(work), error_code::access_denied, words);
}

template <class Cells>
std::string columns_of(const Cells& cells) {
    std::string names;
    for (const cell& each : cells) {
        names.append(each.family).append(":").append(each.qualifier).append(" ");
    }
    return names;
}

std::string scanned(client& as, const table_name& table, std::string_view filter = {}) {
    scanner rows =
        as.scan(table, {.query = {.filter = filter.empty() ? nullptr : parse_filter(filter)}});
    std::string found;
    while (const auto row = rows.next()) {
        found.append(row->key).append(" ").append(columns_of(row->cells));
    }
    return found;
}

/// Its user has the rights on the family `open`, and on the column `mixed:shown`.
struct partial : secured_node {
    void prepare(const std::string& name, rights given) {
        table = table_name::parse(name);
        const table_client made = root.create_table(name, {"closed", "mixed", "open"});
        made.put("a", {{"closed:x", "1"},
                       {"mixed:", "2"},
                       {"mixed:hidden", "3"},
                       {"mixed:shown", "4"},
                       {"open:y", "5"}});
        made.put("b", {{"closed:x", "6"}, {"mixed:hidden", "7"}});
        own = user(name);
        grant(root, name, given, scope::of(table, "open"));
        grant(root, name, given, scope::of(table, "mixed", "shown"));
    }

    table_name table;
    std::unique_ptr<client> own;
};

} // namespace

BOOST_FIXTURE_TEST_CASE(reads_with_partial_rights_meet_only_the_permitted_cells, partial) {
    prepare("reads", rights::read);
    for (const bool flushed : {false, true}) {
        if (flushed) {
            root.administer(admin::flush{{table}});
        }
        BOOST_TEST(columns_of(own->table("reads").get("a")) == "mixed:shown open:y ");
        BOOST_TEST(columns_of(own->execute(table, make_get("a", {"mixed", "closed"})).cells) ==
                   "mixed:shown ");
        BOOST_TEST(!own->execute(table, get{.row = "b", .existence_only = true}).matched);
        BOOST_TEST(scanned(*own, table) == "a mixed:shown open:y ");
        BOOST_TEST(own->aggregate(table, {.format = number_format::text}).sum == 9);
        BOOST_TEST(own->table("reads").count() == 1);

        // A right guess at a hidden value fares as a wrong one does.
        for (const char* filter :
             {"SingleColumnValueFilter('mixed', 'hidden', =, 'binary:3', true, true)",
              "SingleColumnValueFilter('closed', 'x', =, 'binary:1', true, true)",
              "SingleColumnValueExcludeFilter('mixed', '', =, 'binary:2', true, true)",
              "DependentColumnFilter('mixed', 'hidden', false, =, 'binary:3')",
              "ValueFilter(=, 'binary:3')"}) {
            BOOST_TEST(!scanned(root, table, filter).empty(), filter);
            BOOST_TEST(scanned(*own, table, filter).empty(), filter);
        }
        BOOST_TEST(scanned(*own, table, "SKIP ValueFilter(!=, 'binary:3')") ==
                   "a mixed:shown open:y ");
        BOOST_TEST(scanned(*own, table, "FirstKeyOnlyFilter()") == "a mixed:shown ");
    }
    BOOST_TEST(is_denied([&] { own->table("reads").get("a", "mixed:hidden"); }, "READ"));
    BOOST_TEST(columns_of(own->scan(table, {.query = {.raw = true}}).next()->cells) == "open:y ");
}

BOOST_FIXTURE_TEST_CASE(a_batch_with_partial_rights_applies_only_the_permitted_writes, partial) {
    prepare("writes", rights::read | rights::write);
    const auto guarded = [](condition required) {
        troupe::write change = make_put("a", {{"open:z", "v"}});
        change.conditions.push_back(std::move(required));
        return change;
    };
    const std::vector<std::pair<operation, bool>> cases{
        {make_put("a", {{"open:new", "v"}, {"mixed:shown", "v"}}), true},
        {make_put("a", {{"open:not", "v"}, {"mixed:hidden", "v"}}), false},
        {make_delete("a", "open:y"), true},
        {make_delete("a", "mixed"), false},
        {make_delete("a"), false},
        {make_append("a", "closed:x", ""), false},
        {make_get("a", {"closed"}), false},
        {guarded(make_condition("a", "mixed:shown", "v")), true},
        {guarded(make_condition("a", "mixed:hidden", "3")), false},
        {guarded({.row = "a", .filter = parse_filter("ValueFilter(=, 'binary:3')")}), false}};
    std::vector<operation> batch;
    batch.reserve(cases.size());
    for (const auto& [asked, is_allowed] : cases) {
        batch.push_back(asked);
    }
    const batch_reply results = own->execute(table, batch);
    for (std::size_t index = 0; index < cases.size(); ++index) {
        BOOST_TEST(results[index].ok() == cases[index].second, "operation " << index);
        BOOST_TEST(
            (results[index].ok() || results[index].error().code() == error_code::access_denied));
    }
    BOOST_TEST(columns_of(root.table("writes").get("a")) ==
               "closed:x mixed: mixed:hidden mixed:shown open:new open:z ");

    revoke(root, "writes", scope::of(table, "open"), rights::read);
    BOOST_TEST(is_denied([&] { own->table("writes").put_if("a", "open:z", "v", "w"); }, "READ"));
}

BOOST_FIXTURE_TEST_CASE(a_user_is_shown_only_what_it_has_a_right_on, partial) {
    prepare("listed", rights::execute);
    root.create_table("unlisted", {"f"});
    root.administer(admin::create_namespace{"described", {{"cost", "centre"}}});
    root.administer(admin::take_snapshot{"listed", table});
    for (const catalog_ptr& shown :
         {own->administer(admin::read_catalog{}), own->administer(admin::read_status{}).catalog}) {
        BOOST_TEST((shown->tables.size() == 1 && shown->tables.contains(table)));
        BOOST_TEST(shown->snapshots.empty());
        BOOST_TEST(shown->namespaces.at("described").empty());
    }
    BOOST_TEST(own->administer(access_control(access_call::list_accounts{}))->accounts.size() == 1);
    BOOST_TEST(!root.administer(admin::read_catalog{})->security);
    BOOST_TEST(!root.administer(admin::read_status{}).catalog->security);
}

BOOST_FIXTURE_TEST_CASE(grants_come_and_go_with_what_they_are_on, secured_node) {
    const table_name table{"owned", "t"};
    root.administer(admin::create_namespace{"owned"});
    const auto maker = user("maker", {"makers"});
    grant(root, "@makers", rights::create, {"owned"});
    maker->administer(admin::create_table{.schema = {table, {{"f"}, {"g"}}}, .owner = "another"});
    const user_permission of_maker{"maker", {scope::of(table), rights::all}};
    const user_permission of_guest{"visitor", {scope::of(table, "g"), rights::read}};
    grant(*maker, "visitor", rights::read, of_guest.permission.scope);
    const auto listed = [&] { return user_permissions(root, scope::of(table)); };
    BOOST_TEST((listed() == std::vector{of_maker, of_guest}));
    BOOST_TEST(has_permission(*maker, rights::read, scope::of(table, "g", "q"), "visitor"));
    BOOST_TEST(!has_permission(*maker, rights::read, scope::of(table), "visitor"));

    maker->administer(admin::take_snapshot{"granted", table});
    maker->administer(admin::drop_family{table, "g"});
    maker->administer(admin::disable_table{table});
    maker->administer(admin::truncate_table{table});
    BOOST_TEST((listed() == std::vector{of_maker}));
    maker->administer(admin::disable_table{table});
    maker->administer(admin::restore_snapshot{"granted", true});
    BOOST_TEST((listed() == std::vector{of_maker, of_guest}));

    maker->administer(admin::drop_table{table});
    root.administer(admin::drop_namespace{"owned"});
    root.administer(admin::create_namespace{"owned"});
    BOOST_TEST(user_permissions(root, {"owned"}).empty());
    BOOST_TEST(listed().empty());
    BOOST_TEST(reports(failure_of([&] { grant(root, "early", rights::read, scope::of(table)); }),
                       error_code::table_not_found, ""));
}

BOOST_FIXTURE_TEST_CASE(a_new_user_does_not_inherit_the_snapshots_of_a_namesake, secured_node) {
    const table_name table = root.create_table("theirs", {"f"}).name();
    const auto first = user("namesake");
    grant(root, "namesake", rights::admin, scope::of(table));
    first->administer(admin::take_snapshot{"kept", table});
    root.administer(access_control(access_call::remove_account{"namesake"}));
    const auto second = user("namesake");
    BOOST_TEST(is_denied([&] { second->administer(admin::drop_snapshot{"kept"}); }));
}

BOOST_FIXTURE_TEST_CASE(nobody_is_locked_out_and_only_a_superuser_makes_one, secured_node) {
    const auto chief = user("chief", {"ops"});
    const auto deputy = user("deputy");
    grant(root, "deputy", rights::admin);
    const auto refused = [](client& as, auto call, std::string_view words) {
        return is_denied([&] { as.administer(access_control(call)); }, words);
    };
    using access_call::put_account;
    const std::vector<std::string> none;
    BOOST_TEST(refused(*chief, access_call::remove_account{"chief"}, "own account"));
    BOOST_TEST(refused(*chief, put_account{.name = "chief", .groups = none}, "lock you out"));
    BOOST_TEST(refused(*deputy, access_call::remove_account{"chief"}, "superuser"));
    BOOST_TEST(refused(*deputy, put_account{"admin", true}, "superuser"));
    BOOST_TEST(refused(*deputy, put_account{.name = "deputy", .groups = {{"ops"}}}, "superuser"));
    BOOST_TEST(refused(*deputy, access_call::revoke{{"@ops"}}, "superuser"));
    BOOST_TEST(refused(root, access_call::add_token_key{}, "only a node"));
    BOOST_TEST(refused(root, put_account{"plain", true, "a password"}, "not the hash"));

    // A token cannot be traded for a login that outlasts it.
    revoke(root, "deputy");
    BOOST_TEST(
        refused(*deputy, access_call::add_token{"id", {"deputy", std::string(64, '0')}}, ""));
}

BOOST_FIXTURE_TEST_CASE(troupe_user_manages_accounts_and_leaves_no_secret_behind, secured_node) {
    const auto run = [&](std::vector<std::string> words, const std::string& input = {}) {
        const std::vector<std::string> connection = keys.arguments(node);
        words.insert(words.begin(), "user");
        words.insert(words.end(), connection.begin(), connection.end());
        return run_troupe(words, input);
    };
    const auto is_let_in = [](client& as) {
        return !failure_of([&] { as.administer(admin::read_catalog{}); });
    };
    BOOST_TEST(run({"add", "ada"}, "short\n").output.find("8 to 1024") != std::string::npos);
    BOOST_TEST(run({"add", "ada", "--groups", "one,two"}, "first password\n").status == 0);
    BOOST_TEST(run({"add", "ada", "--no-password"}).status == 1);
    client by_password(keys.with_password(node, "ada", "first password"));
    BOOST_TEST(is_let_in(by_password));

    const std::string told = run({"token", "ada"}).output;
    const std::size_t start = told.find("troupe_");
    const std::string token = told.substr(start, told.find('\n', start) - start);
    const std::string id(security::id_of_token(token));
    client by_token(keys.with_token(node, token));
    BOOST_TEST(run({"list"}).output.find("yes       one,two\n  token " + id + " expires") !=
               std::string::npos);

    BOOST_TEST(run({"password", "ada"}, "second password\n").status == 0);
    BOOST_TEST((!is_let_in(by_password) && is_let_in(by_token)));
    BOOST_TEST(run({"token", "--revoke", id}).status == 0);
    BOOST_TEST(!is_let_in(by_token));
    BOOST_TEST(run({"remove", "ada"}).status == 0);

    BOOST_TEST(eventually([&] {
        return audit_log_of(node).find(R"("action":"remove_user","target":"user 'ada'")") !=
               std::string::npos;
    }));
    const std::string logs = audit_log_of(node) + node.log();
    for (const std::string& secret : {token, security::digest_of_token(token),
                                      std::string("first password"), std::string("scrypt")}) {
        BOOST_TEST(logs.find(secret) == std::string::npos, secret);
    }
    namespace fs = std::filesystem;
    for (const auto& entry : fs::recursive_directory_iterator(node.data())) {
        const fs::perms shared = fs::perms::group_all | fs::perms::others_all;
        BOOST_TEST(((entry.status().permissions() & shared) == fs::perms::none || !entry.exists()),
                   entry.path());
    }
}

/// Runs commands as one user.
struct command_user : secured_node {
    void log_in(const std::string& name) {
        std::ofstream(token_file) << add_user(root, name) << '\n';
    }

    bool says(std::vector<std::string> words, int status, std::string_view text) const {
        const std::vector<std::string> connection = keys.arguments(node);
        words.insert(words.end(), connection.begin(), connection.end());
        words.insert(words.end(), {"--token-file", token_file});
        const command_result ended = run_troupe(words);
        BOOST_TEST_INFO(ended.output);
        return ended.status == status && ended.output.find(text) != std::string::npos;
    }

    temporary_directory directory;
    std::string token_file = directory.path() + "/token";
};

BOOST_FIXTURE_TEST_CASE(a_copy_is_refused_unless_it_may_read_every_cell, command_user) {
    const table_name table = table_name::parse("half");
    root.create_table("half", {"f", "g"}).put("r", {{"f:q", "1"}, {"g:q", "2"}, {"g:z", "3"}});
    log_in("copier");
    grant(root, "copier", rights::create, {"default"});
    grant(root, "copier", rights::read, scope::of(table, "f"));
    grant(root, "copier", rights::read, scope::of(table, "g", "q"));
    const std::vector<std::string> copy{"copy", "half=whole", "--checkpoint",
                                        directory.path() + "/left"};
    BOOST_TEST(says(copy, 1, "needs READ on all of family 'g'"));
    grant(root, "copier", rights::read, scope::of(table, "g"));
    BOOST_TEST(says(copy, 0, "1 row (3 cells), checksum"));
}

BOOST_FIXTURE_TEST_CASE(a_backup_of_all_that_one_user_sees_does_not_pass_for_all, command_user) {
    root.create_table("saved", {"f"}).put("r", "f:q", "v");
    log_in("saver");
    const std::vector<std::string> backup{"backup", directory.path() + "/backups"};
    BOOST_TEST(says(backup, 1, "can see no table"));
    grant(root, "saver", rights::admin, scope::of(table_name::parse("saved")));
    BOOST_TEST(says(backup, 0, "leaves out the tables"));
}

BOOST_AUTO_TEST_CASE(grants_and_accounts_survive_a_kill) {
    const keys made;
    server node(made.settings());
    client root(made.of_admin(node));
    root.create_table("t", {"f"}).put("r", "f:q", "v");
    const std::string token = add_user(root, "ada", {"readers"});
    grant(root, "@readers", rights::read, scope::of(table_name::parse("t")));
    node.stop(SIGKILL);
    node.start();
    client ada(made.with_token(node, token));
    BOOST_TEST(ada.table("t").get("r", "f:q").value_or("") == "v");
    BOOST_TEST(is_denied([&] { ada.table("t").put("r", "f:q", "w"); }));
}

BOOST_AUTO_TEST_CASE(a_grant_holds_on_every_node_once_it_is_answered_and_outlives_them_all) {
    const keys made(shared_zookeeper().address());
    std::array<server, 3> nodes{server(made.settings()), server(made.settings()),
                                server(made.settings())};
    client root(made.of_admin(nodes[1]));
    root.create_table("t", {"f"}, {"h", "p"});
    const std::string token = add_user(root, "ada");
    const scope table = scope::of(table_name::parse("t"));
    const auto holds_everywhere = [&](bool expected) {
        for (server& node : nodes) {
            client ada(made.with_token(node, token));
            BOOST_TEST(has_permission(ada, rights::read, table) == expected);
            BOOST_TEST(is_denied([&] { ada.table("t").count(); }) != expected);
        }
    };
    holds_everywhere(false);
    grant(root, "ada", rights::read, table);
    holds_everywhere(true);
    for (server& node : nodes) {
        node.stop(SIGKILL);
    }
    for (server& node : nodes) {
        node.start();
    }
    holds_everywhere(true);
    client again(made.of_admin(nodes[2]));
    BOOST_TEST(eventually([&] { return revoke(again, "ada", table), true; }));
    holds_everywhere(false);
}

} // namespace troupe::testing
