// Takes what an HBase replicates. It sends a call again, whole and in order, until it is answered
// without an exception. Every cell has its stamp, so that changes nothing that was applied before.
#include <algorithm>
#include <map>
#include <optional>

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "actors/gateway/hbase/calls.hpp"
#include "protocol/hbase/replication.hpp"

namespace troupe::hbase {
namespace {

constexpr std::string_view skip_loads_attribute = "troupe.replication.skip.bulkloads";

void check_bulk_load(const table_schema& schema) {
    const auto skips = schema.attributes.find(skip_loads_attribute);
    if (skips == schema.attributes.end() || skips->second != "true") {
        throw error(error_code::unsupported,
                    fmt::format("the source has bulk-loaded files into table {}, and Troupe does "
                                "not fetch them; set the table's attribute {} to true, and bring "
                                "their cells with `troupe copy --merge`",
                                quote(schema.name.text()), skip_loads_attribute));
    }
}

std::map<region_id, batch_request> batches_for(const call& asked, const caller& client,
                                               const troupe::catalog& contents) {
    std::map<region_id, batch_request> batches;
    for (auto& [name, edits] : decode_replication(asked.message, asked.cell_block)) {
        const table_entry& table = *contents.table(name);
        if (!table.enabled) {
            throw error(error_code::table_disabled,
                        fmt::format("table {} is disabled; enable it", quote(name.text())));
        }
        if (edits.has_bulk_load) {
            check_bulk_load(*table.schema);
        }
        for (write& change : edits.writes) {
            const region_id region = table.region_holding(change.mutations.front().row).id;
            batches[region].operations.emplace_back(std::move(change));
        }
    }
    for (auto& [region, batch] : batches) {
        batch.region = region;
        batch.principal = client.principal;
    }
    return batches;
}

/// What needs an operator is logged here too, since it holds up all that the source has queued.
void refuse(const caller& client, call_id id, const error& failure) {
    if (failure.remedy() == remedy::fix_request) {
        spdlog::warn("replication from {} is held up: {}", client.link->peer_address(),
                     failure.what());
    }
    client.fail(id, failure);
}

struct replication_call {
    caller_ptr client;
    call_id id = 0;
    std::size_t admitted = 0;
    std::size_t unanswered = 0;
    std::optional<error> failure{};

    void take(const result<batch_reply>& reply) {
        if (!reply.ok()) {
            failure = reply.error();
        } else if (const auto failed =
                       std::ranges::find_if_not(reply.value(), &result<outcome>::ok);
                   failed != reply.value().end()) {
            failure = failed->error();
        }
        if (--unanswered > 0) {
            return;
        }
        if (failure) {
            refuse(*client, id, *failure);
        } else {
            client->respond(id, "");
        }
        client->link->release(admitted);
    }
};

} // namespace

void serve_replication(const caller_ptr& client, const call& asked, const directory& names) {
    auto batches = attempt([&] { return batches_for(asked, *client, names.catalog()); });
    if (!batches.ok()) {
        refuse(*client, asked.id, batches.error());
        return;
    }
    if (batches.value().empty()) {
        client->respond(asked.id, "");
        return;
    }
    const auto running = std::make_shared<replication_call>(
        replication_call{client, asked.id, size_of(asked), batches.value().size()});
    client->link->admit(running->admitted);
    for (auto& [region, batch] : batches.value()) {
        execute_in_slices(client, std::move(batch),
                          [running](const result<batch_reply>& reply) { running->take(reply); });
    }
}

} // namespace troupe::hbase
