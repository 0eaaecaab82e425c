#include "actors/security/rules.hpp"

#include <array>

#include <fmt/core.h>

namespace troupe::security {

namespace {

constexpr rights create_or_admin = rights::create | rights::admin;

rule unrecorded(rule needed) {
    needed.is_recorded = false;
    return needed;
}

std::string snapshot_text(std::string_view name) {
    return "snapshot " + quote(name);
}

/// Null unless the caller took it.
const snapshot_entry* own_snapshot(const std::string& name, const clearance& caller,
                                   const catalog& contents) {
    const auto found = contents.snapshots.find(name);
    return found != contents.snapshots.end() && found->second.owner == caller.who().user
               ? &found->second
               : nullptr;
}

/// Its owner needs ADMIN on its table, and all others on the cluster.
rule to_use_snapshot(std::string_view action, const std::string& name, const clearance& caller,
                     const catalog& contents) {
    const snapshot_entry* own = own_snapshot(name, caller, contents);
    return {action, rights::admin, own != nullptr ? scope::of(own->table->schema->name) : scope(),
            snapshot_text(name)};
}

struct admin_rules {
    const clearance& caller;
    const catalog& contents;
    region_index& regions;

    // What these show is cut down to what the caller may see.

    rule operator()(admin::read_catalog& /*request*/) const {
        return unrecorded({"read_catalog"});
    }

    rule operator()(admin::read_status& /*request*/) const {
        return unrecorded({"read_status"});
    }

    rule operator()(admin::locate_table& request) const {
        const bool is_open = caller.sees(request.table) || !contents.tables.contains(request.table);
        return unrecorded(
            {"locate_table", is_open ? rights::none : rights::all, scope::of(request.table)});
    }

    // Namespaces

    rule operator()(admin::create_namespace& request) const {
        return {"create_namespace", rights::admin, {}, scope{request.name}.text()};
    }

    rule operator()(admin::alter_namespace& request) const {
        return {"alter_namespace", rights::admin, {}, scope{request.name}.text()};
    }

    rule operator()(admin::drop_namespace& request) const {
        return {"drop_namespace", rights::admin, {}, scope{request.name}.text()};
    }

    // Tables

    rule operator()(admin::create_table& request) const {
        request.owner = caller.who().user;
        const table_name& table = request.schema.name;
        return {"create_table", create_or_admin, {table.name_space}, scope::of(table).text()};
    }

    rule operator()(admin::alter_table& request) const {
        return {"alter_table", create_or_admin, scope::of(request.schema.name)};
    }

    rule operator()(admin::add_family& request) const {
        return on_family("add_family", request.table, request.family.name);
    }

    rule operator()(admin::alter_family& request) const {
        return on_family("alter_family", request.table, request.family.name);
    }

    rule operator()(admin::drop_family& request) const {
        return on_family("drop_family", request.table, request.family);
    }

    rule operator()(admin::enable_table& request) const {
        return {"enable_table", create_or_admin, scope::of(request.table)};
    }

    rule operator()(admin::disable_table& request) const {
        return {"disable_table", create_or_admin, scope::of(request.table)};
    }

    rule operator()(admin::truncate_table& request) const {
        return {"truncate_table", create_or_admin, scope::of(request.table)};
    }

    rule operator()(admin::drop_table& request) const {
        return {"drop_table", create_or_admin, scope::of(request.table)};
    }

    // Regions

    rule operator()(admin::flush& request) const {
        return on_regions("flush", create_or_admin, request.regions);
    }

    rule operator()(admin::compact& request) const {
        return on_regions("compact", create_or_admin, request.regions);
    }

    rule operator()(admin::split& request) const {
        return on_regions("split", rights::admin, request.regions);
    }

    rule operator()(admin::merge& request) const {
        rule needed =
            on_region("merge", request.regions.empty() ? region_id{} : request.regions[0]);
        for (const region_id region : request.regions) {
            needed.scope = table_of(region) == needed.scope ? needed.scope : scope();
        }
        return needed;
    }

    rule operator()(admin::assign_region& request) const {
        return on_region("assign_region", request.region);
    }

    rule operator()(admin::unassign_region& request) const {
        return on_region("unassign_region", request.region);
    }

    rule operator()(admin::move_region& request) const {
        return on_region("move_region", request.region);
    }

    rule operator()(admin::truncate_region& request) const {
        return on_region("truncate_region", request.region);
    }

    // Snapshots

    rule operator()(admin::take_snapshot& request) const {
        request.owner = caller.who().user;
        return {"take_snapshot", rights::admin, scope::of(request.table),
                snapshot_text(request.name)};
    }

    rule operator()(admin::clone_snapshot& request) const {
        request.owner = caller.who().user;
        rule needed{"clone_snapshot",
                    rights::admin,
                    {},
                    snapshot_text(request.name) + " as " + scope::of(request.table).text()};
        if (const snapshot_entry* own = own_snapshot(request.name, caller, contents)) {
            needed.scope = {request.table.name_space};
            needed.any_of =
                own->table->schema->name == request.table ? rights::none : rights::admin;
        }
        return needed;
    }

    rule operator()(admin::restore_snapshot& request) const {
        request.owner = caller.who().user;
        rule needed = to_use_snapshot("restore_snapshot", request.name, caller, contents);
        // With its table gone, this is a clone under the same name.
        if (!needed.scope.is_global() && !contents.tables.contains(needed.scope.table_name())) {
            needed.any_of = rights::none;
        }
        return needed;
    }

    rule operator()(admin::drop_snapshot& request) const {
        const bool is_own = own_snapshot(request.name, caller, contents) != nullptr;
        return {"drop_snapshot",
                is_own ? rights::none : rights::admin,
                {},
                snapshot_text(request.name)};
    }

    // The cluster

    rule operator()(admin::set_switch& request) const {
        constexpr std::array names{"balancer",   "split",           "merge",   "normalizer",
                                   "compaction", "catalog_janitor", "cleaner", "snapshot_cleanup"};
        return {"set_switch",
                rights::admin,
                {},
                fmt::format("{} {}", names.at(raw(request.which)), request.on ? "on" : "off")};
    }

    rule operator()(admin::balance& /*request*/) const {
        return {"balance", rights::admin};
    }

    rule operator()(admin::drain_node& request) const {
        return {request.draining ? "drain_node" : "undrain_node",
                rights::admin,
                {},
                node_text(request.node)};
    }

    rule operator()(admin::remove_node& request) const {
        return {"remove_node", rights::admin, {}, node_text(request.node)};
    }

    rule operator()(admin::check& request) const {
        return {"check", rights::admin, request.table ? scope::of(*request.table) : scope()};
    }

    rule operator()(admin::change_peer& request) const {
        constexpr std::array actions{"add_peer",    "alter_peer",   "remove_peer",
                                     "enable_peer", "disable_peer", "mark_peer"};
        return {actions.at(raw(request.action)), rights::admin, {}, "peer " + quote(request.name)};
    }

    rule operator()(admin::access_control& request) const {
        return rule_for(*request.access, caller, contents);
    }

private:
    static rule on_family(std::string_view action, const table_name& table,
                          std::string_view family) {
        return {action, create_or_admin, scope::of(table), "family " + quote(family)};
    }

    /// The whole cluster, for a region of no table.
    scope table_of(region_id region) const {
        const region_owner_ptr owner = regions.find(contents, region);
        return owner && owner->snapshot.empty() ? scope::of(owner->table) : scope();
    }

    rule on_region(std::string_view action, region_id region, rights any_of = rights::admin) const {
        return {action, any_of, table_of(region), fmt::format("region {}", raw(region))};
    }

    rule on_regions(std::string_view action, rights any_of,
                    const admin::region_selection& chosen) const {
        return chosen.region != region_id{} ? on_region(action, chosen.region, any_of)
                                            : rule{action, any_of, scope::of(chosen.table)};
    }

    std::string node_text(node_id node) const {
        const auto found = contents.nodes.find(node);
        return found == contents.nodes.end()
                   ? fmt::format("node {}", raw(node))
                   : fmt::format("node {} at port offset {}", quote(found->second.host),
                                 found->second.port_offset);
    }
};

struct task_rules {
    const region_owner& place;
    const clearance& caller;
    const catalog& contents;

    rule operator()(const tasks::read_changes& /*task*/) const {
        return unrecorded({"read_changes", rights::read, table()});
    }

    rule operator()(const tasks::mark_changes& /*task*/) const {
        return unrecorded({"mark_changes", rights::admin});
    }

    rule operator()(const tasks::ingest& task) const {
        const rule needed{"bulk_load", create_or_admin, table()};
        return task.step == ingest_step::commit ? needed : unrecorded(needed);
    }

    rule operator()(const tasks::list_segments& /*task*/) const {
        return to_use_snapshot("back_up", place.snapshot, caller, contents);
    }

    rule operator()(const tasks::read_segment& /*task*/) const {
        return unrecorded(to_use_snapshot("back_up", place.snapshot, caller, contents));
    }

private:
    scope table() const {
        return place.snapshot.empty() ? scope::of(place.table) : scope();
    }
};

} // namespace

void rule::enforce(const clearance& caller) const {
    if (any_of != rights::none) {
        caller.require(action, any_of, scope);
    }
    if (!objection.empty()) {
        const error refusal(error_code::access_denied, objection);
        caller.rules().audit->refused(caller.who(), action, refusal);
        throw error(refusal);
    }
}

std::string rule::target() const {
    if (scope.is_global() || detail.empty()) {
        return detail.empty() ? scope.text() : detail;
    }
    return detail + ", in " + scope.text();
}

rule rule_for(admin_request& request, const clearance& caller, const catalog& contents,
              region_index& regions) {
    return std::visit(admin_rules{caller, contents, regions}, request);
}

rule rule_for(const region_task& task, const region_owner& place, const clearance& caller,
              const catalog& contents) {
    return std::visit(task_rules{place, caller, contents}, task.asked);
}

} // namespace troupe::security
