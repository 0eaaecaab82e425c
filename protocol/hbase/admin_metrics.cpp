// The calls that report on the cluster, its servers and their regions.
#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "protocol/hbase/admin_methods.hpp"
#include "protocol/hbase/reported_version.hpp"
#include "protocol/hbase/status_index.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe::hbase {
namespace {

region_list regions_here(const directory& names, const named_table* only) {
    return std::move(names.open_regions(only)[names.server().node]);
}

admin_plan online_regions(const admin_call& call) {
    pb::Items response;
    for (const named_region* region : regions_here(*call.names, nullptr)) {
        response.add_item(to_message(*region).SerializeAsString());
    }
    return answered(response.SerializeAsString());
}

/// The response is made from the cluster's status.
admin_plan from_status(std::function<std::string(const status_index&)> respond) {
    admin_plan plan = awaited(admin::read_status{});
    plan.respond = [respond = std::move(respond)](const admin_outcome& outcome) {
        return respond(status_index(std::get<cluster_status>(outcome.replies.front())));
    };
    return plan;
}

std::uint32_t compaction_state(const region_status& status) {
    constexpr std::uint32_t none = 0;
    constexpr std::uint32_t major = 2;
    return status.compacting ? major : none;
}

/// Rounded up.
std::uint32_t megabytes(std::uint64_t bytes) {
    return (bytes + (1 << 20) - 1) >> 20;
}

pb::RegionLoad region_load(const named_region& region, const status_index& statuses) {
    const region_status& status = statuses.of(region);
    // Spark skips a region whose files have no size, so only one known to be empty reports none.
    const bool may_hold_data = status.memstore_bytes > 0 || status.segments > 0 ||
                               statuses.in_transition(region) ||
                               is_system_region(region.descriptor->id);
    const std::uint32_t stored = std::max(megabytes(status.stored_bytes), may_hold_data ? 1U : 0U);
    pb::RegionLoad load;
    load.mutable_region()->set_type(1);
    load.mutable_region()->set_name(region.name);
    load.set_families(region.table->schema->families.size());
    load.set_segments(status.segments);
    load.set_uncompressed_megabytes(stored);
    load.set_stored_megabytes(stored);
    load.set_region_megabytes(stored);
    load.set_memstore_megabytes(status.memstore_bytes >> 20);
    load.set_reads(status.reads);
    load.set_writes(status.writes);
    load.set_locality(1);
    load.set_last_major_compaction(raw(status.last_major_compaction));
    load.set_compaction_state(compaction_state(status));
    return load;
}

admin_plan region_loads(const admin_call& call) {
    const named_table* table = nullptr;
    if (!find_bytes(call.message, 1).empty()) {
        table = call.names->find_table(from_message(subject<pb::TableName>(call)).text());
        if (table == nullptr) {
            return answered("");
        }
    }
    return from_status([names = call.names, table](const status_index& statuses) {
        pb::Items response;
        for (const named_region* region : regions_here(*names, table)) {
            response.add_item(region_load(*region, statuses).SerializeAsString());
        }
        return response.SerializeAsString();
    });
}

admin_plan region_details(const admin_call& call) {
    const named_region* region = &call.names->open_region(region_name_in(call));
    return from_status([names = call.names, region](const status_index& statuses) {
        const table_settings& settings = region->table->schema->settings;
        const bool is_fixed = is_system_region(region->descriptor->id) || region->replica != 0;
        pb::RegionDetails response;
        *response.mutable_region() = to_message(*region);
        response.set_compaction_state(compaction_state(statuses.of(*region)));
        response.set_splittable(settings.split_enabled && !is_fixed);
        response.set_mergeable(settings.merge_enabled && !is_fixed);
        return response.SerializeAsString();
    });
}

/// Of the families named, or of all.
admin_plan store_files(const admin_call& call) {
    const named_region* region = &call.names->open_region(region_name_in(call));
    const auto request = parse_message<pb::ListFiles>(call.message);
    std::set<family_id> wanted;
    for (const std::string& family : request.families()) {
        wanted.insert(family_named(*region->table, family).id);
    }
    return from_status([names = call.names, region, wanted](const status_index& statuses) {
        pb::Items response;
        for (const stored_file& file : statuses.of(*region).files) {
            if (wanted.empty() || wanted.contains(file.family)) {
                response.add_item(file.name);
            }
        }
        return response.SerializeAsString();
    });
}

/// The oldest among the regions that have had one, or zero.
admin_plan last_major_compaction(const admin_call& call, std::span<const named_region> regions) {
    return from_status([names = call.names, regions](const status_index& statuses) {
        stamp oldest{0};
        for (const named_region& region : regions) {
            if (const stamp last = statuses.of(region).last_major_compaction; last != stamp{0}) {
                oldest = oldest == stamp{0} ? last : std::min(oldest, last);
            }
        }
        return encode_number(raw(oldest));
    });
}

admin_plan table_compaction_time(const admin_call& call) {
    const named_table* table =
        call.names->find_table(from_message(subject<pb::TableName>(call)).text());
    return table == nullptr ? answered(encode_number(0))
                            : last_major_compaction(call, table->regions);
}

admin_plan region_compaction_time(const admin_call& call) {
    return last_major_compaction(call, {&call.names->region(region_name_in(call)), 1});
}

pb::ServerLoad server_load(const node_status& node, const region_list& regions,
                           const status_index& statuses) {
    pb::ServerLoad load;
    load.set_used_megabytes(megabytes(node.memory_used));
    load.set_budget_megabytes(megabytes(node.memory_budget));
    load.set_report_start(raw(node.started));
    load.set_report_end(raw(wall_clock()));
    for (const region_status& status : node.regions) {
        load.set_total_requests(load.total_requests() + status.reads + status.writes);
    }
    for (const named_region* region : regions) {
        *load.add_regions() = region_load(*region, statuses);
    }
    return load;
}

void add_regions_in_transition(const directory& names, const status_index& statuses,
                               pb::ClusterStatus& to) {
    constexpr std::uint32_t encoded_name = 2;
    constexpr std::uint32_t opening = 2;
    for (const auto& [name, table] : names.tables()) {
        for (const named_region& region : table->regions) {
            if (statuses.in_transition(region)) {
                auto& added = *to.add_in_transition();
                added.mutable_name()->set_type(encoded_name);
                added.mutable_name()->set_name(region.encoded_name);
                *added.mutable_state()->mutable_region() = to_message(region);
                added.mutable_state()->set_state(opening);
                added.mutable_state()->set_time(raw(wall_clock()));
            }
        }
    }
}

void add_region_counts(const directory& names, pb::ClusterStatus& to) {
    for (const auto& [name, table] : names.tables()) {
        auto& counts = *to.add_tables();
        *counts.mutable_table() = to_message(table->entry->schema->name);
        auto& regions = *counts.mutable_regions();
        const std::size_t replicas = table->entry->schema->settings.read_replicas;
        regions.set_total(table->regions.size() * replicas);
        regions.set_open(std::ranges::count_if(table->regions, &named_region::is_open) * replicas);
        regions.set_closed(regions.total() - regions.open());
        regions.set_split(0);
        regions.set_in_transition(0);
    }
}

enum class status_part : std::uint8_t {
    version = 0,
    cluster_id = 1,
    live_servers = 2,
    dead_servers = 3,
    master = 4,
    backup_masters = 5,
    in_transition = 7,
    balancer = 8,
    server_names = 10,
    region_counts = 11,
};

using part_choice = std::function<bool(status_part)>;

void add_servers(const directory& names, const status_index& statuses, const part_choice& wants,
                 pb::ClusterStatus& to) {
    auto regions = names.open_regions();
    for (const auto& [id, name] : names.servers()) {
        const pb::ServerName server = to_message(name);
        const node_status* node = statuses.live_node(id);
        if (node == nullptr) {
            if (wants(status_part::dead_servers)) {
                *to.add_dead_servers() = server;
            }
            continue;
        }
        if (wants(status_part::live_servers)) {
            auto& live = *to.add_live_servers();
            *live.mutable_server() = server;
            *live.mutable_load() = server_load(*node, regions[id], statuses);
        }
        if (wants(status_part::server_names)) {
            *to.add_server_names() = server;
        }
        if (wants(status_part::backup_masters) && id != names.server().node) {
            *to.add_backup_masters() = server;
        }
    }
}

admin_plan cluster_metrics(const admin_call& call) {
    const part_choice wants =
        [parts = parse_message<pb::Numbers>(call.message).value()](status_part part) {
            return parts.empty() || std::ranges::find(parts, raw(part)) != parts.end();
        };
    return from_status([names = call.names, wants](const status_index& statuses) {
        pb::ClusterStatus status;
        add_servers(*names, statuses, wants, status);
        if (wants(status_part::version)) {
            status.mutable_version()->add_item(std::string(reported_version));
        }
        if (wants(status_part::cluster_id)) {
            status.mutable_cluster_id()->add_item(names->catalog().cluster_id);
        }
        if (wants(status_part::master)) {
            *status.mutable_master() = to_message(names->server());
        }
        if (wants(status_part::in_transition)) {
            add_regions_in_transition(*names, statuses, status);
        }
        if (wants(status_part::balancer)) {
            status.set_balancer_on(names->catalog().switches.at(cluster_switch::balancer));
        }
        if (wants(status_part::region_counts)) {
            add_region_counts(*names, status);
        }
        return encode_item(status.SerializeAsString());
    });
}

constexpr auto methods = std::to_array<admin_method>({
    {master_service, "GetClusterStatus", cluster_metrics},
    {master_service, "getLastMajorCompactionTimestamp", table_compaction_time},
    {master_service, "getLastMajorCompactionTimestampForRegion", region_compaction_time},
    {region_server_service, "GetOnlineRegion", online_regions},
    {region_server_service, "GetRegionInfo", region_details},
    {region_server_service, "GetStoreFile", store_files},
    {region_server_service, "GetRegionLoad", region_loads},
});

} // namespace

std::span<const admin_method> metric_methods() {
    return methods;
}

} // namespace troupe::hbase
