#include <string>

#include "cli/backup/command.hpp"
#include "cli/bench/command.hpp"
#include "cli/command_line/subcommands.hpp"
#include "cli/copy/command.hpp"
#include "cli/kafka/command.hpp"
#include "cli/shell/command.hpp"
#include "cli/tail/command.hpp"
#include "cli/transfer/command.hpp"

namespace troupe::command_line {

namespace {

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

} // namespace

void add_table_commands(CLI::App& app, action& chosen) {
    for (const auto add : {add_shell, add_import, add_export, add_copy, add_tail, add_backup,
                           add_restore, add_backups, add_bench}) {
        add(app, chosen);
    }
}

} // namespace troupe::command_line
