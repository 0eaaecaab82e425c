#include <algorithm>
#include <string>
#include <tuple>

#include "actors/client/client_settings.hpp"
#include "cli/command_line/subcommands.hpp"
#include "cli/operate/command.hpp"
#include "cli/secure/command.hpp"
#include "cli/serve/command.hpp"
#include "cli/user/command.hpp"

namespace troupe::command_line {

void add_connect(CLI::App& command, client_options& connection) {
    const auto given = std::make_shared<client_settings>();
    const auto add = [&](std::string name, const char* type, const char* purpose) {
        const auto take = [given, name](const std::string& value) { (*given)[name] = value; };
        std::ranges::replace(name, '_', '-');
        command.add_option_function<std::string>("--" + name, take, purpose)
            ->type_name(type)
            ->group("Connection (each also as a variable, such as TROUPE_CONNECT)");
    };
    add("connect", "HOST:PORT",
        "A node, or several with commas between; 127.0.0.1:7710 by default");
    add("client_file", "FILE", "These settings in TOML, as `troupe secure` writes them");
    add("ca", "FILE", "Use TLS, and trust this authority");
    add("cert", "FILE", "Log in with this certificate");
    add("cert_key", "FILE", "Its private key");
    add("user", "NAME", "Log in as this user, with a password");
    add("password_file", "FILE", "Holds the password; or set TROUPE_PASSWORD");
    add("token_file", "FILE", "Holds a token to log in with; or set TROUPE_TOKEN");
    add("kerberos", "SERVICE", "Log in with kinit's ticket to this service, such as hbase");
    command
        .add_flag_callback(
            "--tls", [given] { (*given)["tls"] = "true"; },
            "Use TLS, and trust the system's authorities")
        ->group(command.get_option("--connect")->get_group());
    command.parse_complete_callback(
        [given, &connection] { connection = read_client_options(*given); });
}

namespace {

void add_serve(CLI::App& app, action& chosen) {
    CLI::App& command = *app.add_subcommand("serve", "Run a node");
    auto& options = runs(command, run_serve, chosen);
    command.add_option("--data", options.data, "Where the node keeps its files")->type_name("DIR");
    command.add_option("--bind", options.bind, "Where to listen; 127.0.0.1 by default")
        ->type_name("ADDRESS");
    command.add_flag("--insecure", options.insecure,
                     "Allow no login on an address beyond loopback");
    command.add_option("--advertise", options.advertise, "The name that HBase's clients are told")
        ->type_name("HOST");
    command
        .add_option("--port-offset", options.port_offset, "Added to every port, in steps of 100")
        ->type_name("N");
    command.add_option("--memory", options.memory, "Such as 4G; half of the machine's by default")
        ->type_name("SIZE");
    command.add_option("--loops", options.loops, "Event loops; half of the cores by default")
        ->type_name("N");
    command.add_option("--zookeeper", options.zookeeper, "Join a cluster that is kept there")
        ->type_name("HOST:PORT,...");
    command.add_option("--cluster", options.cluster, "The cluster's name")->type_name("NAME");
    command.add_option("--zone", options.zone, "Copies are spread over zones")->type_name("NAME");
    command
        .add_option("--bulk-load-from", options.bulk_load_from,
                    "Local or HDFS directories whose HFiles may be loaded")
        ->type_name("PLACE,...")
        ->delimiter(',');
    command.add_option("--log-format", options.log_format, "text or json")->type_name("FORMAT");
    command.add_option("--config", options.config, "Settings in TOML")->type_name("FILE");
}

void add_secure(CLI::App& app, action& chosen) {
    CLI::App& command =
        *app.add_subcommand("secure", "Make certificates and settings for nodes and users");
    auto& options = runs(command, run_secure, chosen);
    command.add_option("DIR", options.folder, "Where they go; the first run makes the authority")
        ->required();
    command.add_option("--node", options.nodes, "For each node, the names that it is called by")
        ->type_name("HOST[,ALIAS...]")
        ->allow_extra_args(false);
    command.add_option("--user", options.users, "For each further user")
        ->type_name("NAME")
        ->allow_extra_args(false);
    command
        .add_option("--admin", options.administrator, "The first administrator; admin by default")
        ->type_name("NAME");
    command.add_option("--zookeeper", options.zookeeper, "For a cluster")
        ->type_name("HOST:PORT,...");
    command.add_option("--zookeeper-ca", options.zookeeper_ca, "Reach it by TLS, and trust this")
        ->type_name("FILE");
    command
        .add_flag("--zookeeper-plain-text", options.zookeeper_plain_text,
                  "Or without TLS, on a private network")
        ->excludes("--zookeeper-ca");
    command.add_option("--cluster", options.cluster, "Its name; troupe by default")
        ->type_name("NAME");
    command.add_option("--days", options.days, "How long these certificates last")
        ->check(CLI::Range(1, 7300))
        ->capture_default_str();
}

void add_operations(CLI::App& app, action& chosen) {
    const auto add = [&](const char* name, const char* purpose,
                         int (*run)(const operate_options&)) {
        CLI::App& command = *app.add_subcommand(name, purpose);
        auto& options = runs(command, run, chosen);
        add_connect(command, options.connection);
        return std::tie(command, options);
    };
    const char* const node_help = "Its address or id, as `troupe status` shows them";
    add("status", "Show the nodes, and whether all is well", run_status);

    auto [drain, drained] = add("drain", "Move a node's copies to the others", run_drain);
    drain.add_option("NODE", drained.node, node_help)->required();
    drain.add_flag("--no-wait", drained.no_wait, "Return once the drain has begun");
    drain.add_flag("--cancel", drained.cancel, "Let the node take copies again");

    auto [remove, removed] = add("remove", "Forget a node that is drained or down", run_remove);
    remove.add_option("NODE", removed.node, node_help)->required();

    auto [check, checked] = add("check", "Verify the catalog, checksums and copies", run_check);
    check.add_option("TABLE", checked.table, "All tables and snapshots by default");
}

void add_user(CLI::App& app, action& chosen) {
    CLI::App& group = *app.add_subcommand("user", "Manage accounts, passwords and tokens");
    group.require_subcommand(1);
    const auto add = [&](const char* name, const char* purpose, int (*run)(const user_options&)) {
        CLI::App& command = *group.add_subcommand(name, purpose);
        auto& options = runs(command, run, chosen);
        add_connect(command, options.connection);
        return std::tie(command, options);
    };
    const auto add_password = [](CLI::App& command, user_options& options) {
        command
            .add_option("--new-password-file", options.new_password_file,
                        "In place of a prompt or standard input")
            ->type_name("FILE");
        command.add_flag("--no-password", options.no_password, "For tokens or groups alone")
            ->excludes("--new-password-file");
    };

    auto [adding, added] = add("add", "Make an account", run_user_add);
    adding.add_option("NAME", added.name)->required();
    adding.add_option("--groups", added.groups, "With commas between")->delimiter(',');
    add_password(adding, added);

    auto [removing, removed] = add("remove", "With its tokens and grants", run_user_remove);
    removing.add_option("NAME", removed.name)->required();

    auto [changing, changed] = add("password", "Set a password", run_user_password);
    changing.add_option("NAME", changed.name, "Your own by default");
    add_password(changing, changed);

    auto [grouping, grouped] = add("groups", "Replace an account's groups", run_user_groups);
    grouping.add_option("NAME", grouped.name)->required();
    grouping.add_option("GROUP", grouped.groups)->delimiter(',');

    auto [issuing, issued] = add("token", "Make a token and print it", run_user_token);
    issuing.add_option("NAME", issued.name, "Your own by default");
    issuing.add_option("--days", issued.days, "How long it lasts: 90 by default, 0 for ever")
        ->check(CLI::Range(0, 36'500));
    issuing.add_option("--revoke", issued.revoked_token, "Ends the token with this id instead")
        ->type_name("ID")
        ->excludes("NAME", "--days");

    add("list", "Show accounts, groups and the ids of tokens", run_user_list);
}

} // namespace

void add_cluster_commands(CLI::App& app, action& chosen) {
    for (const auto add : {add_serve, add_secure, add_operations, add_user}) {
        add(app, chosen);
    }
}

} // namespace troupe::command_line
