// The `troupe` command: reads the arguments and runs a subcommand.
#include <iostream>

#include <CLI/CLI.hpp>

#include "actors/client/client_settings.hpp"
#include "cli/backup/command.hpp"
#include "cli/bench/command.hpp"
#include "cli/copy/command.hpp"
#include "cli/kafka/command.hpp"
#include "cli/operate/command.hpp"
#include "cli/secure/command.hpp"
#include "cli/serve/command.hpp"
#include "cli/shell/command.hpp"
#include "cli/tail/command.hpp"
#include "cli/transfer/command.hpp"
#include "cli/user/command.hpp"
#include "protocol/model/version.hpp"

namespace troupe {

namespace {

using action = std::function<int()>;

/// Choosing the subcommand sets `chosen` to run it with the options returned.
template <class Options>
Options& runs(CLI::App& command, int (*run)(const Options&), action& chosen) {
    const auto options = std::make_shared<Options>();
    command.callback(
        [&chosen, options, run] { chosen = [options, run] { return run(*options); }; });
    return *options;
}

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

void add_shell(CLI::App& app, action& chosen) {
    CLI::App& command = *app.add_subcommand("shell", "Run HBase's shell commands");
    auto& options = runs(command, run_shell, chosen);
    add_connect(command, options.connection);
    command.add_flag("-n,--noninteractive", options.stop_at_error, "Stop at the first error");
    command.add_option("FILE", options.file, "A script; standard input by default");
}

void add_transfer_options(CLI::App& command, transfer_options& options) {
    command.add_option("TABLE", options.table)->required();
    command.add_option("FILE", options.file, "A path, or - for a pipe")->required();
    add_connect(command, options.connection);
    command.add_option("--format", options.format, "csv, tsv or jsonl");
    command.add_option("--columns", options.columns, "The file's fields, as KEY,f:a,f:b");
    command.add_option("--family", options.family, "The family of plain names");
    command.add_option("--separator", options.separator, "One character, or tab");
    command.add_flag_callback(
        "--header", [&options] { options.header = true; }, "The first line names the fields");
    command
        .add_flag_callback(
            "--no-header", [&options] { options.header = false; }, "The first line is a row")
        ->excludes("--header");
    command.add_flag("--raw", options.raw, "No guards against spreadsheet formulas");
}

void add_import(CLI::App& app, action& chosen) {
    CLI::App& command = *app.add_subcommand("import", "Load CSV, TSV or JSON Lines into a table");
    auto& options = runs(command, run_any_import, chosen);
    add_transfer_options(command, options);
    command.add_option("--key", options.key, "The column that holds the row key");
    command.add_option("--encoding", options.encoding, "The file's encoding, as iconv names it");
    command.add_option("--skip-lines", options.skip_lines, "Lines to ignore at the start")
        ->check(CLI::NonNegativeNumber);
    command.add_flag("--no-quotes", options.no_quotes, "Quotes are ordinary characters");
    command.get_option("FILE")->description("A path, - for a pipe, or kafka://BROKER:PORT/TOPIC");
    command.add_option("--group", options.group, "The consumer group")->group("Kafka");
    command.add_option("--kafka-settings", options.settings_file, "librdkafka's, as NAME=VALUE")
        ->type_name("FILE")
        ->group("Kafka");
    command.add_flag("--stop-at-end", options.stop_at_end, "Stop once no record is waiting")
        ->group("Kafka");
}

void add_export(CLI::App& app, action& chosen) {
    CLI::App& command = *app.add_subcommand("export", "Write a table as CSV, TSV or JSON Lines");
    auto& options = runs(command, run_export, chosen);
    add_transfer_options(command, options);
    command.add_option("--start", options.start, "The first row");
    command.add_option("--stop", options.stop, "The row to stop before");
    command.add_option("--prefix", options.prefix, "Only rows that start with this");
    command.add_option("--filter", options.filter, "In HBase's filter language");
    command.add_option("--limit", options.limit, "At most this many rows")
        ->check(CLI::NonNegativeNumber);
}

void add_hbase_login(CLI::App& command, hbase::client_login& login) {
    const auto add = [&](const char* name, std::string& value, const char* type,
                         const char* purpose) {
        return command.add_option(name, value, purpose)->type_name(type)->group("HBase");
    };
    add("--hbase-user", login.user, "NAME", "Who HBase is told is asking")->envname("USER");
    add("--hbase-kerberos", login.kerberos, "SERVICE",
        "Log in with kinit's ticket to this service, such as hbase");
    add("--hbase-ca", login.tls.authority, "FILE", "Use TLS, and trust this authority");
    add("--hbase-cert", login.tls.certificate, "FILE", "Show this certificate")
        ->needs("--hbase-ca");
    add("--hbase-cert-key", login.tls.key, "FILE", "Its private key")->needs("--hbase-cert");
}

void add_copy(CLI::App& app, action& chosen) {
    CLI::App& command = *app.add_subcommand("copy", "Copy tables from HBase to Troupe, or back");
    auto& options = runs(command, run_copy, chosen);
    command.add_option("TABLE", options.tables,
                       "Or TABLE=NEW_NAME, or NAMESPACE:*; all by default");
    command
        .add_option("--from", options.from,
                    "hbase+zk://HOST:PORT,.../hbase or hbase+rpc://HOST:PORT; or for Troupe, "
                    "HOST:PORT or a client file; --connect by default")
        ->type_name("ADDRESS");
    command.add_option("--to", options.to, "As --from")->type_name("ADDRESS");
    add_connect(command, options.connection);
    command.add_option("--since", options.since, "Only stamps from this one on")->type_name("MS");
    command.add_option("--until", options.until, "Only stamps before this one")->type_name("MS");
    command.add_flag("--merge", options.merge, "Add to tables that hold rows");
    command.add_flag("--visible-only", options.visible_only,
                     "Copy what the source shows this user, even if that is not all");
    command.add_option("--drop-attribute", options.dropped_attributes, "Create tables without it")
        ->type_name("NAME")
        ->allow_extra_args(false);
    command.add_flag("--no-verify", options.no_verify, "Do not compare the tables afterwards");
    command.add_flag("--verify-only", options.verify_only, "Only compare the tables")
        ->excludes("--no-verify", "--merge");
    command.add_flag("--schema-only", options.schema_only, "Only create the tables")
        ->excludes("--verify-only", "--since", "--until");
    command.add_option("--checkpoint", options.checkpoint, "Where to note what is left to do")
        ->type_name("FILE")
        ->excludes("--verify-only", "--schema-only");
    command.add_option("--parallel", options.parallel, "Regions at a time")
        ->check(CLI::Range(1, 256))
        ->capture_default_str();
    command.add_option("--timeout", options.timeout_seconds, "Seconds to wait for a region")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    add_hbase_login(command, options.hbase);
}

void add_tail(CLI::App& app, action& chosen) {
    CLI::App& command = *app.add_subcommand("tail", "Print a table's changes as they commit");
    auto& options = runs(command, run_tail, chosen);
    command.add_option("TABLE", options.table)->required();
    add_connect(command, options.connection);
    command.add_flag("--from-start", options.from_start, "Begin with the oldest change kept");
    command
        .add_option("--position", options.position_file, "Resume from here, and keep it current")
        ->type_name("FILE");
    command.add_option("--idle", options.idle_seconds, "End after this long with no change")
        ->type_name("SECONDS")
        ->check(CLI::PositiveNumber);
}

void add_bench(CLI::App& app, action& chosen) {
    CLI::App& command = *app.add_subcommand("bench", "Run YCSB's workloads and others");
    auto& options = runs(command, run_bench, chosen);
    add_connect(command, options.connection);
    command.add_option("--hbase", options.hbase, "Speak HBase's RPC to hbase+zk://HOST:PORT/hbase")
        ->type_name("ADDRESS")
        ->group("HBase")
        ->excludes("--connect");
    add_hbase_login(command, options.hbase_login);
    command.option_defaults()->always_capture_default();
    command.add_option("WORKLOAD", options.workloads, "load, a to f, and those in docs/bench.md")
        ->delimiter(',');
    command.add_option("--table", options.table);
    command.add_option("--rows", options.rows, "For load")->check(CLI::PositiveNumber);
    command.add_option("--fields", options.fields, "For load");
    command.add_option("--field-size", options.field_size, "For load");
    command.add_option("--regions", options.regions, "For load");
    command.add_option("--seconds", options.seconds, "For each workload but load");
    command.add_option("--operations", options.operations, "In place of --seconds")
        ->check(CLI::PositiveNumber);
    command.add_option("--threads", options.threads, "Each has its own connection");
    command.add_option("--depth", options.depth, "Operations that a thread keeps in flight");
    command.add_option("--batch", options.batch, "Operations in one call");
    command.add_flag("--blocking", options.blocking, "A thread waits for each call in flight");
    command.add_option("--rate", options.rate, "Operations that fall due each second");
    command.add_option("--distribution", options.distribution, "uniform, zipfian or latest");
    command.add_option("--durability", options.durability, "fsync or async");
    command.add_option("--seed", options.seed);
    command.add_flag("--json", options.json, "A JSON object a line");
}

void add_location(CLI::App& command, archive_options& options) {
    command
        .add_option("LOCATION", options.location,
                    "A directory, webhdfs://HOST:PORT/PATH, s3://BUCKET/PATH or "
                    "azure://ACCOUNT/CONTAINER/PATH")
        ->required();
}

void add_archive_copying(CLI::App& command, archive_options& options) {
    add_location(command, options);
    command.add_option("--jobs", options.jobs, "Copies at a time; 8 by default")
        ->check(CLI::Range(1, 256));
    command.add_option("--max-rate", options.max_rate, "Megabytes a second; no limit by default")
        ->check(CLI::PositiveNumber);
}

void add_backup(CLI::App& app, action& chosen) {
    CLI::App& command = *app.add_subcommand("backup", "Back tables up, sending only what is new");
    auto& options = runs(command, run_backup, chosen);
    add_archive_copying(command, options);
    add_connect(command, options.connection);
    command.add_option("TABLE", options.tables, "All by default");
    command.add_flag("--full", options.full, "Share nothing with earlier backups");
    command
        .add_option("--max-hours", options.max_hours, "When its snapshots expire; 24 by default")
        ->check(CLI::Range(0.0001, 10000.0));
}

void add_restore(CLI::App& app, action& chosen) {
    CLI::App& command = *app.add_subcommand("restore", "Make tables from a backup");
    auto& options = runs(command, run_restore, chosen);
    add_archive_copying(command, options);
    add_connect(command, options.connection);
    command.add_option("TABLE", options.tables, "TABLE or TABLE=NEW_NAME; all by default");
    command.add_option("--backup", options.backup, "The newest by default")->type_name("ID");
    command.add_flag("--replace", options.replace, "Drop a table that has the name");
}

void add_backups(CLI::App& app, action& chosen) {
    CLI::App& command = *app.add_subcommand("backups", "List, verify or remove backups");
    command.require_subcommand(1);
    CLI::App& list = *command.add_subcommand("list", "Show the backups, oldest first");
    add_location(list, runs(list, run_list_backups, chosen));

    CLI::App& verify = *command.add_subcommand("verify", "Read backups and check every checksum");
    auto& verified = runs(verify, run_verify_backups, chosen);
    add_archive_copying(verify, verified);
    verify.add_option("ID", verified.backups, "All by default");

    CLI::App& remove = *command.add_subcommand("remove", "Remove backups, and what none needs");
    auto& removed = runs(remove, run_remove_backups, chosen);
    add_location(remove, removed);
    remove.add_option("ID", removed.backups, "With none, only interrupted backups are removed");
    remove.add_option("--keep", removed.keep, "Keep this many of each table's newest backups")
        ->check(CLI::PositiveNumber)
        ->excludes("ID");
}

int run(int count, char** arguments) {
    CLI::App app("Troupe: a wide-column data grid that replaces Apache HBase", "troupe");
    app.set_version_flag("--version", "troupe " + std::string(version));
    app.require_subcommand(0, 1);
    app.failure_message([](const CLI::App* /*app*/, const CLI::Error& fault) {
        return "troupe: " + std::string(fault.what()) + "; see --help\n";
    });
    action chosen = [&app] {
        std::cerr << app.help();
        return 1;
    };
    for (const auto add :
         {add_serve, add_secure, add_operations, add_user, add_shell, add_import, add_export,
          add_copy, add_tail, add_backup, add_restore, add_backups, add_bench}) {
        add(app, chosen);
    }
    try {
        app.parse(count, arguments);
    } catch (const CLI::ParseError& fault) {
        return app.exit(fault) == 0 ? 0 : 1;
    }
    return chosen();
}

} // namespace

} // namespace troupe

int main(int count, char** arguments) {
    try {
        return troupe::run(count, arguments);
    } catch (const std::exception& failure) {
        std::cerr << "troupe: " << failure.what() << '\n';
        return 1;
    }
}
