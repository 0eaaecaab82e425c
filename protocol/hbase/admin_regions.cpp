// The calls on regions, of the master and of the region server, and the metrics of both.
#include <algorithm>
#include <array>
#include <set>

#include "protocol/hbase/admin_methods.hpp"
#include "protocol/hbase/read_requests.hpp"
#include "protocol/hbase/reported_version.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe::hbase {
namespace {

std::string_view region_name_in(const admin_call& call, std::uint32_t field = 1) {
    return decode_region(find_bytes(call.message, field));
}

region_id changeable(const named_region& region) {
    if (is_system_region(region.descriptor->id)) {
        throw error(error_code::constraint_violated,
                    "region " + quote(region.name) +
                        " is a view of the catalog and cannot be changed");
    }
    return region.descriptor->id;
}

admin::region_selection selection(const named_region& region) {
    return {region.table->schema->name, region.descriptor->id};
}

/// The master's newer calls describe a region in place of naming it.
const named_region& described_region(const admin_call& call, const pb::RegionInfo& info) {
    for (const named_region& region : call.names->table(from_message(info.table())).regions) {
        if (region.descriptor->range.start == info.start_key() &&
            region.descriptor->created == static_cast<stamp>(info.created())) {
            return region;
        }
    }
    throw error(error_code::region_not_found, "the region that starts at " +
                                                  quote(info.start_key()) +
                                                  " no longer exists; look it up again");
}

template <class Request>
admin_plan change_region(const admin_call& call) {
    const named_region& region = call.names->region(region_name_in(call));
    const Request request{changeable(region)};
    const bool assigned = region.descriptor->assigned;
    if (region.table->enabled && assigned == std::is_same_v<Request, admin::assign_region>) {
        throw java_exception(exceptions::wrong_region_state,
                             "region " + quote(region.name) +
                                 (assigned ? " is already assigned" : " is unassigned; assign it"));
    }
    return awaited(request);
}

admin::split split_of(const named_region& region, std::string_view key) {
    changeable(region);
    return {selection(region), key.empty() ? std::nullopt : std::optional<std::string>(key)};
}

admin_plan split_region(const admin_call& call) {
    const auto request = parse_message<pb::SplitRegion>(call.message);
    return as_procedure(call, 3, split_of(described_region(call, request.region()), request.key()));
}

/// As clients before 2.0 ask.
admin_plan split_on_server(const admin_call& call) {
    return awaited(
        split_of(call.names->open_region(region_name_in(call)), find_bytes(call.message, 2)));
}

admin_plan merge_regions(const admin_call& call) {
    admin::merge request;
    const auto specifiers = parse_message<pb::Items>(call.message);
    for (const std::string& specifier : specifiers.item()) {
        request.regions.push_back(changeable(call.names->region(decode_region(specifier))));
    }
    return as_procedure(call, 4, std::move(request));
}

/// As clients before 2.0 ask.
admin_plan merge_pair(const admin_call& call) {
    return awaited(admin::merge{{changeable(call.names->region(region_name_in(call, 1))),
                                 changeable(call.names->region(region_name_in(call, 2)))}});
}

admin_plan truncate_region(const admin_call& call) {
    const named_region& region = described_region(call, subject<pb::RegionInfo>(call));
    if (is_system_region(region.descriptor->id)) {
        throw error(error_code::constraint_violated, "Can't truncate region in catalog tables");
    }
    return as_procedure(call, 2, admin::truncate_region{region.descriptor->id});
}

admin_plan flush_region(const admin_call& call) {
    const named_region& region = call.names->open_region(region_name_in(call));
    if (const auto request = parse_message<pb::FlushRegion>(call.message); request.has_family()) {
        family_named(*region.table, request.family());
    }
    admin_plan plan = awaited(admin::flush{selection(region)});
    plan.respond = [](const admin_outcome&) {
        pb::Flushed response;
        response.set_time(raw(wall_clock()));
        response.set_flushed(true);
        return response.SerializeAsString();
    };
    skip_for_system_region(plan, region);
    return plan;
}

admin_plan compact_region(const admin_call& call) {
    const named_region& region = call.names->open_region(region_name_in(call));
    const auto request = parse_message<pb::CompactRegion>(call.message);
    admin_plan plan = awaited(
        admin::compact{selection(region), request.major(),
                       request.has_family() ? std::optional(request.family()) : std::nullopt});
    plan.completion = completion::background;
    skip_for_system_region(plan, region);
    return plan;
}

/// The open regions of one table, or of all if it is null.
std::vector<const named_region*> open_regions(const directory& names, const named_table* only) {
    std::vector<const named_region*> regions;
    for (const auto& [name, table] : names.tables()) {
        for (const named_region& region : table->regions) {
            if (region.is_open() && (only == nullptr || only == table.get())) {
                regions.push_back(&region);
            }
        }
    }
    return regions;
}

admin_plan online_regions(const admin_call& call) {
    pb::Items response;
    for (const named_region* region : open_regions(*call.names, nullptr)) {
        response.add_item(to_message(*region).SerializeAsString());
    }
    return answered(response.SerializeAsString());
}

/// A region that has none, such as a system table's, reads as empty.
class region_statuses {
public:
    explicit region_statuses(const node_status& node) {
        for (const region_status& region : node.regions) {
            by_id_.emplace(region.id, &region);
        }
    }

    const region_status& of(const named_region& region) const {
        static const region_status empty;
        const auto found = by_id_.find(region.descriptor->id);
        return found == by_id_.end() ? empty : *found->second;
    }

private:
    std::map<region_id, const region_status*> by_id_;
};

std::uint32_t compaction_state(const region_status& status) {
    constexpr std::uint32_t none = 0;
    constexpr std::uint32_t major = 2;
    return status.compacting ? major : none;
}

/// Rounded up.
std::uint32_t megabytes(std::uint64_t bytes) {
    return (bytes + (1 << 20) - 1) >> 20;
}

pb::RegionLoad region_load(const named_region& region, const region_status& status) {
    // Spark skips a region whose files have no size, so unflushed data counts as a megabyte there.
    const std::uint32_t stored =
        std::max(megabytes(status.stored_bytes), status.memstore_bytes > 0 ? 1U : 0U);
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
    return from_status([names = call.names, table](const node_status& node) {
        const region_statuses statuses(node);
        pb::Items response;
        for (const named_region* region : open_regions(*names, table)) {
            response.add_item(region_load(*region, statuses.of(*region)).SerializeAsString());
        }
        return response.SerializeAsString();
    });
}

admin_plan region_details(const admin_call& call) {
    const named_region* region = &call.names->open_region(region_name_in(call));
    return from_status([names = call.names, region](const node_status& node) {
        const table_settings& settings = region->table->schema->settings;
        const bool is_system = is_system_region(region->descriptor->id);
        pb::RegionDetails response;
        *response.mutable_region() = to_message(*region);
        response.set_compaction_state(compaction_state(region_statuses(node).of(*region)));
        response.set_splittable(settings.split_enabled && !is_system);
        response.set_mergeable(settings.merge_enabled && !is_system);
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
    return from_status([names = call.names, region, wanted](const node_status& node) {
        const region_statuses statuses(node);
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
    return from_status([names = call.names, regions](const node_status& node) {
        const region_statuses statuses(node);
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

void add_live_server(const directory& names, const node_status& node, pb::ClusterStatus& to) {
    auto& live = *to.add_live_servers();
    *live.mutable_server() = to_message(names.server());
    pb::ServerLoad& load = *live.mutable_load();
    load.set_used_megabytes(megabytes(node.memory_used));
    load.set_budget_megabytes(megabytes(node.memory_budget));
    load.set_report_start(raw(node.started));
    load.set_report_end(raw(wall_clock()));
    const region_statuses statuses(node);
    for (const named_region* region : open_regions(names, nullptr)) {
        const region_status& status = statuses.of(*region);
        *load.add_regions() = region_load(*region, status);
        load.set_total_requests(load.total_requests() + status.reads + status.writes);
    }
}

void add_region_counts(const directory& names, pb::ClusterStatus& to) {
    for (const auto& [name, table] : names.tables()) {
        auto& counts = *to.add_tables();
        *counts.mutable_table() = to_message(table->entry->schema->name);
        auto& regions = *counts.mutable_regions();
        regions.set_total(table->regions.size());
        regions.set_open(std::ranges::count_if(table->regions, &named_region::is_open));
        regions.set_closed(regions.total() - regions.open());
        regions.set_split(0);
        regions.set_in_transition(0);
    }
}

enum class status_part : std::uint8_t {
    version = 0,
    cluster_id = 1,
    live_servers = 2,
    master = 4,
    balancer = 8,
    server_names = 10,
    region_counts = 11,
};

admin_plan cluster_status(const admin_call& call) {
    const auto parts = parse_message<pb::Numbers>(call.message).value();
    return from_status([names = call.names, parts](const node_status& node) {
        const auto wants = [&parts](status_part part) {
            return parts.empty() || std::ranges::find(parts, raw(part)) != parts.end();
        };
        pb::ClusterStatus status;
        if (wants(status_part::version)) {
            status.mutable_version()->add_item(std::string(reported_version));
        }
        if (wants(status_part::cluster_id)) {
            status.mutable_cluster_id()->add_item(names->catalog().cluster_id);
        }
        if (wants(status_part::live_servers)) {
            add_live_server(*names, node, status);
        }
        if (wants(status_part::master)) {
            *status.mutable_master() = to_message(names->server());
        }
        if (wants(status_part::balancer)) {
            status.set_balancer_on(names->catalog().switches.at(cluster_switch::balancer));
        }
        if (wants(status_part::server_names)) {
            *status.add_server_names() = to_message(names->server());
        }
        if (wants(status_part::region_counts)) {
            add_region_counts(*names, status);
        }
        return encode_item(status.SerializeAsString());
    });
}

constexpr auto methods = std::to_array<admin_method>({
    {master_service, "AssignRegion", change_region<admin::assign_region>},
    {master_service, "UnassignRegion", change_region<admin::unassign_region>},
    {master_service, "OfflineRegion", change_region<admin::unassign_region>},
    {master_service, "MoveRegion", change_region<admin::move_region>},
    {master_service, "SplitRegion", split_region},
    {master_service, "MergeTableRegions", merge_regions},
    {master_service, "DispatchMergingRegions", merge_pair},
    {master_service, "TruncateRegion", truncate_region},
    {master_service, "GetClusterStatus", cluster_status},
    {master_service, "getLastMajorCompactionTimestamp", table_compaction_time},
    {master_service, "getLastMajorCompactionTimestampForRegion", region_compaction_time},
    {region_server_service, "SplitRegion", split_on_server},
    {region_server_service, "FlushRegion", flush_region},
    {region_server_service, "CompactRegion", compact_region},
    {region_server_service, "GetOnlineRegion", online_regions},
    {region_server_service, "GetRegionInfo", region_details},
    {region_server_service, "GetStoreFile", store_files},
    {region_server_service, "GetRegionLoad", region_loads},
});

} // namespace

std::span<const admin_method> region_methods() {
    return methods;
}

} // namespace troupe::hbase
