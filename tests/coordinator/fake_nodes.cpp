#include "tests/coordinator/fake_nodes.hpp"

#include <algorithm>

namespace troupe {

using namespace std::chrono_literals;

namespace {

const char* kind_of(const node_request& request) {
    if (std::holds_alternative<node_call::hold>(request)) {
        return "hold";
    }
    if (std::holds_alternative<node_call::derive>(request)) {
        return "derive";
    }
    if (std::holds_alternative<node_call::compact>(request)) {
        return "compact";
    }
    return std::holds_alternative<node_call::flush>(request) ? "flush" : "ask";
}

std::vector<node_id> in_sync_nodes(const region_descriptor& region) {
    std::vector<node_id> nodes;
    for (const replica& each : region.replicas) {
        if (each.in_sync) {
            nodes.push_back(each.node);
        }
    }
    return region.replicas.empty() ? std::vector{node_id{}} : nodes;
}

bool is_listed(const catalog& contents, region_id target) {
    return std::ranges::any_of(contents.changes, [&](const auto& change) {
        return std::ranges::count(change.second, target) > 0;
    });
}

} // namespace

row_set fake_nodes::copy::rows() const {
    row_set all = flushed;
    all.insert(logged.begin(), logged.end());
    return all;
}

void fake_nodes::call(node_id id, node_request request, callback<node_reply> reply) {
    const char* kind = kind_of(request);
    time.call(kind, [this, id, request = std::move(request), reply = std::move(reply)](bool fail) {
        if (fail) {
            reply(error(error_code::disk_full, "the disk is full"));
        } else if (nodes[id].down_since) {
            reply(error(error_code::unavailable, "the node is down"));
        } else {
            reply(attempt([&] {
                return std::visit([&](const auto& known) { return serve(id, known); }, request);
            }));
        }
    });
}

void fake_nodes::check_change(const region_descriptor& before, const region_place& after) const {
    const region_descriptor& region = after.region();
    ensure(region.replicas == before.replicas || region.revision > before.revision,
           "other replicas have a new revision");
    if (region.primary() != before.primary()) {
        ensure(region.epoch > before.epoch, "a new primary has a new epoch");
    }
    ensure(!checks_floor ||
               in_sync_nodes(region).size() >=
                   std::min(in_sync_nodes(before).size(), fewest_in_sync(*after.table->schema)),
           "an in-sync set keeps its floor");
}

void fake_nodes::publish(catalog_ptr catalog, callback<done> reply) {
    published = std::move(catalog);
    for (const region_id id : regions.update(*published)) {
        const std::optional<region_place> place = regions.find(id);
        if (const auto before = known_.find(id); before != known_.end()) {
            if (place) {
                check_change(before->second, *place);
            }
            if (!place || place->region().epoch != before->second.epoch) {
                held.erase(id);
            }
            for (const replica& each : before->second.replicas) {
                if (!place || place->region().replica_on(each.node) == nullptr) {
                    nodes[each.node].copies.erase(id);
                    nodes[each.node].unfit.erase(id);
                }
            }
        }
        if (place) {
            known_[id] = place->region();
            derived_.erase(id);
            watched_.insert(id);
        } else {
            known_.erase(id);
            nodes[node_id{}].copies.erase(id);
        }
    }
    std::erase_if(held,
                  [&](const auto& hold) { return !published->changes.contains(hold.second); });
    std::erase_if(derived_, [&](const auto& target) {
        if (is_listed(*published, target.first)) {
            return false;
        }
        for (const node_id id : target.second) {
            nodes[id].copies.erase(target.first);
        }
        return true;
    });
    if (reply) {
        time.call("publish", [reply = std::move(reply)](bool /*fail*/) { reply(done{}); });
    }
}

node_health fake_nodes::health(node_id id) const {
    const auto found = nodes.find(id);
    if (found == nodes.end()) {
        return {};
    }
    const auto silence = std::chrono::floor<std::chrono::milliseconds>(
        time.now() - found->second.down_since.value_or(time.now()));
    return {silence < 500ms, silence, found->second.leaving};
}

bool fake_nodes::may_judge_nodes() const {
    return may_judge;
}

stamp fake_nodes::wall_clock() {
    return now;
}

timeline::time_point fake_nodes::steady_clock() {
    return time.now();
}

void fake_nodes::after(std::chrono::milliseconds delay, callback<done> reply) {
    time.after(delay, [reply = std::move(reply)] { reply(done{}); });
}

void fake_nodes::run_blocking(std::function<void()> work, callback<done> reply) {
    time.call("write", [work = std::move(work), reply = std::move(reply)](bool fail) {
        reply(fail ? error(error_code::disk_full, "the disk is full") : attempt([&] {
            work();
            return done{};
        }));
    });
}

void fake_nodes::inform(const std::string& event) {
    events.push_back(event);
}

void fake_nodes::warn(const std::string& warning) {
    warnings.push_back(warning);
}

bool fake_nodes::can_commit(const region_descriptor& region) const {
    std::vector<node_id> needed = in_sync_nodes(region);
    if (const auto pending = proposed_.find(region.id);
        pending != proposed_.end() && pending->second.revision == region.revision) {
        needed.insert(needed.end(), pending->second.in_sync.begin(), pending->second.in_sync.end());
    }
    return std::ranges::none_of(
        needed, [&](node_id id) { return nodes.contains(id) && nodes.at(id).down_since; });
}

bool fake_nodes::put(const region_place& place, const std::string& row) {
    const region_descriptor& region = place.region();
    if (!place.serves() || held.contains(region.id) || !can_commit(region)) {
        return false;
    }
    nodes[region.primary()].copies[region.id].logged.insert(row);
    for (const replica& each : region.replicas) {
        if (!nodes[each.node].down_since) {
            nodes[each.node].copies[region.id].logged.insert(row);
        }
    }
    return true;
}

void fake_nodes::reconsider(node_id id) {
    watched_.insert(regions.of(id).regions.begin(), regions.of(id).regions.end());
}

std::optional<in_sync_proposal> fake_nodes::propose(const region_place& place) {
    const region_descriptor& region = place.region();
    in_sync_proposal wish{region.id, region.epoch, region.revision};
    std::vector<node_id> to_drop;
    for (const replica& each : region.replicas) {
        node& holder = nodes[each.node];
        const bool is_primary = each.node == region.primary();
        if (each.in_sync) {
            const bool stays = is_primary || (health(each.node).in_touch && !holder.leaving);
            (stays ? wish.in_sync : to_drop).push_back(each.node);
        } else if (copies_catch_up && !holder.down_since && !holder.leaving) {
            const auto& source = nodes[region.primary()].copies;
            if (source.contains(region.id)) {
                holder.copies[region.id] = source.at(region.id);
            }
            holder.unfit.erase(region.id);
            wish.in_sync.push_back(each.node);
        }
    }
    for (const node_id id : to_drop) {
        if (wish.in_sync.size() < fewest_in_sync(*place.table->schema)) {
            wish.in_sync.push_back(id);
        }
    }
    return std::ranges::is_permutation(wish.in_sync, in_sync_nodes(region)) ? std::nullopt
                                                                            : std::optional(wish);
}

std::map<node_id, node_report> fake_nodes::reports() {
    std::map<node_id, node_report> said;
    std::erase_if(watched_, [&](region_id id) {
        const std::optional<region_place> place = regions.find(id);
        if (!place || place->region().replicas.empty()) {
            return true;
        }
        const region_descriptor& region = place->region();
        if (nodes[region.primary()].down_since) {
            return false;
        }
        if (proposed_.contains(id) &&
            (proposed_[id].revision != region.revision || proposed_[id].epoch != region.epoch)) {
            proposed_.erase(id);
        }
        if (const auto wish = proposed_.contains(id) ? proposed_[id] : propose(*place)) {
            said[region.primary()].proposals.push_back(proposed_[id] = *wish);
            return false;
        }
        return std::ranges::all_of(region.replicas, [&](const replica& each) {
            return each.in_sync && !nodes[each.node].down_since && !nodes[each.node].leaving;
        });
    });
    for (const auto& [id, each] : nodes) {
        if (!each.down_since) {
            said[id].unfit.assign(each.unfit.begin(), each.unfit.end());
        }
    }
    return said;
}

region_place fake_nodes::place_on(node_id id, region_id region) const {
    const std::optional<region_place> place = regions.find(region);
    if (!place || (id != node_id{} && place->region().replica_on(id) == nullptr)) {
        throw error(error_code::region_not_serving, "the node has no copy");
    }
    return *place;
}

fake_nodes::copy& fake_nodes::copy_on(node_id id, region_id region) {
    place_on(id, region);
    return nodes[id].copies[region];
}

node_reply fake_nodes::serve(node_id id, const node_call::flush& request) {
    copy& data = copy_on(id, request.region);
    data = {.flushed = data.rows()};
    return done{};
}

node_reply fake_nodes::serve(node_id id, const node_call::compact& request) {
    place_on(id, request.region);
    compacted.emplace_back(id, request.region);
    return done{};
}

node_reply fake_nodes::serve(node_id id, const node_call::middle_key& request) {
    row_set rows = copy_on(id, request.region).flushed;
    if (request.by_load) {
        rows.clear();
        for (const auto& [row, operations] : traffic) {
            if (place_on(id, request.region).region().range.contains(row)) {
                rows.insert(row);
            }
        }
    }
    return rows.size() < 2 ? std::nullopt
                           : std::optional(*std::next(rows.begin(), rows.size() / 2));
}

node_reply fake_nodes::serve(node_id id, const node_call::hold& request) {
    const region_descriptor region = place_on(id, request.region).region();
    if (region.primary() != id || region.epoch != request.epoch || !can_commit(region) ||
        !published->changes.contains(request.change)) {
        throw error(error_code::region_not_serving, "the region cannot be held");
    }
    ensure(held.emplace(region.id, request.change).second, "a region is held for one change");
    last_entries_.push_back(copy_on(id, region.id).rows());
    return sequence{last_entries_.size() - 1};
}

node_reply fake_nodes::serve(node_id id, const node_call::derive& request) {
    for (const derivation& derived : request.derivations) {
        if (!is_listed(*published, derived.target)) {
            throw error(error_code::busy, "the change is not listed");
        }
        row_set rows;
        for (const region_id source : derived.sources) {
            const copy& data = copy_on(id, source);
            const auto last = request.held.find(source);
            const row_set& wanted =
                last == request.held.end() ? data.flushed : last_entries_.at(raw(last->second));
            for (const std::string& row : data.rows()) {
                if (wanted.contains(row) && derived.range.contains(row)) {
                    rows.insert(row);
                }
            }
        }
        ensure(nodes[id].copies.emplace(derived.target, copy{rows}).second,
               "a derived region has a fresh id");
        derived_[derived.target].push_back(id);
    }
    return done{};
}

node_reply fake_nodes::serve(node_id id, const node_call::read_committed& request) {
    return sequence{copy_on(id, request.region).rows().size()};
}

node_reply fake_nodes::serve(node_id id, const node_call::inspect& request) {
    if (busy_inspections > 0) {
        --busy_inspections;
        throw error(error_code::busy, "it has flushed past the point");
    }
    const row_set rows = copy_on(id, request.region).rows();
    if (rows.contains("damage")) {
        throw error(error_code::data_damaged, "segment 7 is damaged");
    }
    return copy_digest{rows.size(), rows.size()};
}

node_reply fake_nodes::serve(node_id /*id*/, const node_call::read_status& /*request*/) {
    return node_status{.version = "fake"};
}

node_reply fake_nodes::serve(node_id /*id*/, const node_call::read_telemetry& /*request*/) {
    invariant_broken("the coordinator reads no telemetry");
}

} // namespace troupe
