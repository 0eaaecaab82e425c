// The master's calls on snapshots, and the named procedures by which older clients take them and
// flush tables.
#include <array>
#include <sstream>

#include "protocol/hbase/admin_methods.hpp"

namespace troupe::hbase {
namespace {

constexpr std::string_view flush_procedure = "flush-table-proc";
constexpr std::string_view snapshot_procedure = "online-snapshot";

/// How long a client goes on asking whether the work is done.
std::string encode_started(std::optional<procedure_id> procedure) {
    pb::Started response;
    response.set_expected_milliseconds(300'000);
    if (procedure) {
        response.set_procedure(*procedure);
    }
    return response.SerializeAsString();
}

admin::take_snapshot snapshot_request(const admin_call& call, const pb::Snapshot& asked) {
    const table_name table = table_name::parse(asked.table());
    if (call.names->find_table(table.text()) == nullptr) {
        throw java_exception(exceptions::snapshot_creation,
                             "table " + quote(table.text()) + " does not exist");
    }
    // As in HBase, a TTL that is negative or overflows in milliseconds is none.
    const bool expires =
        asked.time_to_live() > 0 && asked.time_to_live() <= raw(latest_stamp) / 1000;
    return {.name = asked.name(),
            .table = table,
            .time_to_live = std::chrono::seconds(expires ? asked.time_to_live() : 0),
            .skip_flush = asked.type() == pb::Snapshot::SKIP_FLUSH,
            .owner = asked.owner()};
}

admin_plan take_snapshot(const admin_call& call) {
    admin_plan plan = as_procedure(call, 2, snapshot_request(call, subject<pb::Snapshot>(call)));
    // Clients that send no nonce ask after the snapshot by its name.
    const bool polled = plan.nonce.value != 0;
    plan.completion = polled ? completion::procedure : completion::awaited;
    plan.respond = [polled](const admin_outcome& outcome) {
        return encode_started(polled ? std::optional(outcome.procedure) : std::nullopt);
    };
    return plan;
}

admin_plan confirm_snapshot(const admin_call& call, const std::string& name) {
    if (!call.names->catalog().snapshots.contains(name)) {
        throw java_exception(exceptions::unknown_snapshot,
                             "snapshot " + quote(name) + " does not exist");
    }
    return answered(encode_number(1));
}

admin_plan is_snapshot_done(const admin_call& call) {
    return confirm_snapshot(call, subject<pb::Snapshot>(call).name());
}

/// Restores or clones, by whether the table exists.
admin_plan restore_snapshot(const admin_call& call) {
    const auto asked = subject<pb::Snapshot>(call);
    const table_name table = table_name::parse(asked.table());
    const bool with_grants = find_number(call.message, 4) != 0;
    const auto& snapshots = call.names->catalog().snapshots;
    const auto found = snapshots.find(asked.name());
    if (found != snapshots.end() && found->second.table->schema->name == table &&
        call.names->find_table(table.text()) != nullptr) {
        return as_procedure(call, 2, admin::restore_snapshot{asked.name(), with_grants});
    }
    return as_procedure(call, 2, admin::clone_snapshot{asked.name(), table, with_grants});
}

admin_plan drop_snapshot(const admin_call& call) {
    return awaited(admin::drop_snapshot{subject<pb::Snapshot>(call).name()});
}

admin_plan list_snapshots(const admin_call& call) {
    pb::Items response;
    for (const auto& [name, entry] : call.names->catalog().snapshots) {
        if (!call.caller.sees(entry)) {
            continue;
        }
        pb::Snapshot snapshot;
        snapshot.set_name(name);
        snapshot.set_table(entry.table->schema->name.text());
        snapshot.set_created(raw(entry.created));
        snapshot.set_type(entry.skip_flush ? pb::Snapshot::SKIP_FLUSH : pb::Snapshot::FLUSH);
        if (!entry.table->enabled) {
            snapshot.set_type(pb::Snapshot::DISABLED);
        }
        snapshot.set_version(2);
        snapshot.set_owner(entry.owner);
        snapshot.set_time_to_live(entry.time_to_live.count());
        response.add_item(snapshot.SerializeAsString());
    }
    return answered(response.SerializeAsString());
}

pb::NamedProcedure known_procedure(const admin_call& call) {
    auto named = subject<pb::NamedProcedure>(call);
    if (named.signature() != flush_procedure && named.signature() != snapshot_procedure) {
        throw error(error_code::unsupported,
                    "Troupe has no procedure named " + quote(named.signature()));
    }
    return named;
}

admin_plan run_named_procedure(const admin_call& call) {
    const pb::NamedProcedure named = known_procedure(call);
    attribute_map properties = from_message(named.properties());
    admin_plan plan;
    if (named.signature() == flush_procedure) {
        std::vector<std::string> families;
        std::istringstream listed(properties["family"]);
        for (std::string family; std::getline(listed, family, ',');) {
            families.push_back(family);
        }
        plan = plan_table_flush(call.names->table(table_name::parse(named.instance())), families);
    } else {
        pb::Snapshot asked;
        asked.set_name(named.instance());
        asked.set_table(properties["table"]);
        plan = awaited(snapshot_request(call, asked));
    }
    plan.respond = [](const admin_outcome&) { return encode_started(std::nullopt); };
    return plan;
}

/// A named procedure is done by the time that it is answered.
admin_plan is_named_procedure_done(const admin_call& call) {
    const pb::NamedProcedure named = known_procedure(call);
    return named.signature() == flush_procedure ? answered(encode_number(1))
                                                : confirm_snapshot(call, named.instance());
}

constexpr auto methods = std::to_array<admin_method>({
    {master_service, "Snapshot", take_snapshot},
    {master_service, "IsSnapshotDone", is_snapshot_done},
    {master_service, "RestoreSnapshot", restore_snapshot},
    {master_service, "IsRestoreSnapshotDone", is_snapshot_done},
    {master_service, "DeleteSnapshot", drop_snapshot},
    {master_service, "GetCompletedSnapshots", list_snapshots},
    {master_service, "ExecProcedure", run_named_procedure},
    {master_service, "IsProcedureDone", is_named_procedure_done},
});

} // namespace

std::span<const admin_method> snapshot_methods() {
    return methods;
}

} // namespace troupe::hbase
