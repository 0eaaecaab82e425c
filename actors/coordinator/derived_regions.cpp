#include "actors/coordinator/derived_regions.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "actors/coordinator/listed_change.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;

/// What is written during a flush is flushed while the region is held, so a long one is repeated.
job<> flush_ahead(coordination& shared, std::vector<region_id> regions) {
    for (int round = 0; round < 2; ++round) {
        const steady_time start = shared.now();
        const std::optional<error> failure = co_await flush_copies(shared, regions);
        if (failure && shared.keeper.is_single_node()) {
            throw_failure(*failure);
        }
        if (failure || shared.now() - start < 10ms) {
            break;
        }
    }
}

class derivation_steps {
public:
    derivation_steps(coordination& shared, const derivation_plan& plan)
        : shared_(shared), plan_(plan), change_(shared) {}

    /// Flushing comes first, so that the catalog has just proved writable when the holds begin.
    job<> run() {
        std::vector<region_id> targets;
        targets.reserve(plan_.regions.size());
        std::set<region_id> distinct;
        for (const derived_region& planned : plan_.regions) {
            targets.push_back(planned.region.id);
            distinct.insert(planned.sources.begin(), planned.sources.end());
        }
        const std::vector<region_id> sources(distinct.begin(), distinct.end());
        if (plan_.hold_sources) {
            co_await flush_ahead(shared_, sources);
        }
        co_await change_.run(std::move(targets), steps(sources));
    }

private:
    job<> steps(std::vector<region_id> sources) {
        if (plan_.hold_sources) {
            co_await change_.hold(sources, 2s);
            change_.check_all_held();
        }
        co_await derive();

        const catalog_edit edit = [this](catalog_draft& draft) {
            change_.check_holds(draft);
            std::vector<region_descriptor> regions;
            regions.reserve(plan_.regions.size());
            for (std::size_t index = 0; index < plan_.regions.size(); ++index) {
                regions.push_back(plan_.regions[index].region);
                regions.back().replicas = replicas_of(index, draft);
            }
            plan_.commit(draft, std::move(regions));
        };
        co_await change_.commit(edit);
    }

    /// The nodes with working copies of all the sources, the first source's primary first.
    std::vector<node_id> nodes_able(const derived_region& planned) const {
        std::vector<node_id> nodes;
        for (const region_id source : planned.sources) {
            const std::vector<node_id> holders =
                working_copies(shared_, shared_.keeper.regions().find(source).value().region());
            if (source == planned.sources.front()) {
                nodes = holders;
            }
            std::erase_if(nodes,
                          [&](node_id node) { return std::ranges::count(holders, node) == 0; });
        }
        return nodes;
    }

    job<> derive() {
        std::map<node_id, node_call::derive> requests;
        for (const derived_region& planned : plan_.regions) {
            asked_.push_back(nodes_able(planned));
            for (const node_id node : asked_.back()) {
                node_call::derive& request = requests[node];
                request.change = change_.id();
                request.derivations.push_back({planned.region.id, planned.region.range,
                                               planned.sources, plan_.keeps_changes});
                for (const region_id source : planned.sources) {
                    if (plan_.hold_sources) {
                        request.held[source] = change_.last_entries().at(source);
                    }
                }
            }
        }
        node_calls calls(shared_);
        for (auto& request : requests) {
            calls.send(request.first, std::move(request.second));
        }
        co_await calls.wait(10s);
        std::size_t index = 0;
        for (const auto& request : requests) {
            if (const result<node_reply>& reply = calls[index++]; !reply.ok()) {
                failures_.emplace(request.first, reply.error());
            }
        }
        if (shared_.keeper.is_single_node() && !failures_.empty()) {
            throw_failure(failures_.begin()->second);
        }
    }

    /// Those that derived it are in sync. The first source's other nodes will copy it.
    std::vector<replica> replicas_of(std::size_t index, const catalog_draft& draft) const {
        const catalog& contents = draft.view();
        if (contents.nodes.empty()) {
            return {};
        }
        const auto can_hold = [&](node_id node) {
            const auto found = contents.nodes.find(node);
            return found != contents.nodes.end() && found->second.state != node_state::lost;
        };
        region_descriptor made;
        for (const node_id node : asked_[index]) {
            if (!failures_.contains(node) && can_hold(node)) {
                made.replicas.push_back({node, true});
            }
        }

        const region_place source = draft.find(plan_.regions[index].sources.front()).value();
        const std::vector<replica>& before = source.region().replicas;
        const std::size_t needed =
            std::min<std::size_t>(fewest_in_sync(*source.table->schema),
                                  std::ranges::count_if(before, &replica::in_sync));
        if (made.replicas.size() < needed) {
            throw setback(error(
                error_code::unavailable,
                fmt::format("the change to {} needs {} nodes with its data, and {} took part{}{}",
                            region_name(source), needed, made.replicas.size(),
                            failures_.empty() ? "" : ": ",
                            failures_.empty() ? "" : failures_.begin()->second.what())));
        }
        for (const replica& copy : before) {
            if (made.replica_on(copy.node) == nullptr && can_hold(copy.node)) {
                made.replicas.push_back({copy.node, false});
            }
        }
        return made.replicas;
    }

    coordination& shared_;
    const derivation_plan& plan_;
    listed_change change_;
    std::vector<std::vector<node_id>> asked_; ///< For each planned region.
    std::map<node_id, error> failures_;
};

} // namespace

job<> derive_regions(coordination& shared, const derivation_plan& plan) {
    derivation_steps steps(shared, plan);
    co_await steps.run();
}

} // namespace troupe
