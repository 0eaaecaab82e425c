#include "actors/cluster/local_copies.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/region/region_store.hpp"

namespace troupe {

void local_copies::follow(catalog_ptr next) {
    const bool changes_have_ended =
        !catalog_ || std::ranges::any_of(catalog_->changes, [&](const auto& change) {
            return !next->changes.contains(change.first);
        });
    // Between changes of the cluster's switch, the node's own holds.
    if (const bool on = next->switches.at(cluster_switch::compaction);
        !catalog_ || on != catalog_->switches.at(cluster_switch::compaction)) {
        storage_.resources.compaction_enabled = on;
    }
    catalog_ = std::move(next);
    must_follow_again_ = false;
    ++rounds_;
    const callback<done> begun = expect(true);

    std::vector<change_id> changes;
    for (const auto& [change, targets] : catalog_->changes) {
        changes.push_back(change);
    }
    const auto routes =
        std::make_shared<route_table>(route_table{catalog_, storage_.resources.self});
    std::map<region_id, local_copy> unwanted = std::exchange(copies_, {});
    std::vector<std::pair<region_port*, region_duty>> opened;
    std::vector<std::pair<region_port*, region_duty>> changed;
    for_each_region(*catalog_, [&](const listed_region& region) {
        const region_id id = region.descriptor.id;
        route& way = routes->routes[id] = {region.descriptor.primary()};
        if (!region.has_copy_on(routes->self)) {
            return;
        }
        const bool is_new = !unwanted.contains(id);
        if (is_new && in_use_.contains(id)) {
            must_follow_again_ = true;
            return;
        }
        local_copy& copy =
            is_new ? copies_[id] : copies_.insert(unwanted.extract(id)).position->second;
        if (is_new) {
            const auto store = storage_.take_store(region.descriptor, region.table->schema);
            copy.gauges = store->gauges;
            copy.port = environment_.run_region(store);
        }
        way.local = copy.port;
        if (update(region, copy)) {
            (is_new ? opened : changed)
                .emplace_back(copy.port.get(),
                              region_duty{region.descriptor, region.table->schema, copy.serves,
                                          region.of_snapshot, catalog_->version, changes});
        }
    });
    storage_.forget_untaken_stores();

    // A request finds a new copy started, and is turned away by an old one only when the routes
    // show where to go.
    for (auto& [port, duty] : opened) {
        port->assign(std::move(duty), expect(true));
    }
    environment_.publish(routes_ = routes);
    for (auto& [port, duty] : changed) {
        port->assign(std::move(duty), expect(true));
    }
    for (const auto& [id, copy] : unwanted) {
        close(id, copy);
    }
    if (changes_have_ended) {
        sweep();
    }
    begun(done{});
}

/// Returns whether the copy's duty has changed.
bool local_copies::update(const listed_region& region, local_copy& copy) const {
    const bool differs = copy.table != region.table &&
                         (!copy.table || copy.table->schema != region.table->schema ||
                          copy.serves != region.serves() || *copy.descriptor != region.descriptor);
    copy.table = region.table;
    copy.descriptor = &region.descriptor;
    copy.serves = region.serves();
    const auto ended = std::erase_if(
        copy.holds, [this](change_id change) { return !catalog_->changes.contains(change); });
    return differs || ended != 0;
}

callback<done> local_copies::expect(bool holds_up_adoption) {
    round_state& state = unsettled_[rounds_];
    state.version = catalog_->version;
    state.unanswered += holds_up_adoption ? 1 : 0;
    ++state.unfinished;
    return [this, round = rounds_, holds_up_adoption](const result<done>& /*outcome*/) {
        finish(round, holds_up_adoption);
    };
}

void local_copies::finish(std::uint64_t round, bool held_up_adoption) {
    round_state& state = unsettled_.at(round);
    const bool answered = held_up_adoption && --state.unanswered == 0;
    const bool finished = --state.unfinished == 0;
    if (!answered && !finished) {
        return;
    }
    if (finished) {
        unsettled_.erase(round);
    }
    const auto waiting = std::ranges::find_if(
        unsettled_, [](const auto& each) { return each.second.unanswered != 0; });
    adopted_ = std::max(adopted_, waiting == unsettled_.end() ? catalog_->version
                                                              : waiting->second.version - 1);
    progressed_();
}

void local_copies::close(region_id region, const local_copy& copy) {
    in_use_.insert(region);
    copy.port->close(expect(true), [this, region, finished = expect(false)](const auto& closed) {
        if (in_use_.count(region) > 1) {
            release({region});
            finished(closed);
            return;
        }
        discard({region}, finished);
    });
}

/// Discards what changes that were given up, or an earlier process, have left.
void local_copies::sweep() {
    std::set<region_id> kept(in_use_.begin(), in_use_.end());
    for (const auto& [change, targets] : catalog_->changes) {
        kept.insert(targets.begin(), targets.end());
    }
    for_each_region(*catalog_, [&](const listed_region& region) {
        if (region.has_copy_on(storage_.resources.self)) {
            kept.insert(region.descriptor.id);
        }
    });
    std::vector<region_id> unwanted = storage_.regions();
    std::erase_if(unwanted, [&](region_id id) { return kept.contains(id); });
    if (!unwanted.empty()) {
        in_use_.insert(unwanted.begin(), unwanted.end());
        discard(unwanted, expect(false));
    }
}

/// The regions are in use, and it releases them. What a full disk keeps, a later sweep finds.
void local_copies::discard(const std::vector<region_id>& regions, callback<done> reply) {
    edit_manifest([this, regions] { storage_.discard(regions); },
                  [this, regions, reply = std::move(reply)](const result<done>& discarded) {
                      if (!discarded.ok()) {
                          retries_.cut();
                          environment_.after(std::chrono::seconds(1),
                                             retries_.guard([this] { sweep(); }));
                      }
                      release(regions);
                      reply(discarded);
                  });
}

void local_copies::release(const std::vector<region_id>& regions) {
    for (const region_id region : regions) {
        in_use_.erase(in_use_.find(region));
    }
    if (must_follow_again_) {
        follow(catalog_);
    }
}

void local_copies::edit_manifest(task edit, callback<done> reply) {
    environment_.run_blocking(
        std::move(edit), [this, reply = std::move(reply)](const result<done>& outcome) {
            if (!outcome.ok() && outcome.error().code() == error_code::io_failed) {
                environment_.halt(outcome.error());
            }
            reply(outcome);
        });
}

void local_copies::call(node_request request, callback<node_reply> reply) {
    if (const auto* derivation = std::get_if<node_call::derive>(&request)) {
        derive(*derivation, std::move(reply));
        return;
    }
    const region_id region = std::visit(
        [](const auto& known) {
            if constexpr (requires { known.region; }) {
                return known.region;
            }
            return region_id{};
        },
        request);
    const auto copy = copies_.find(region);
    const auto* hold = std::get_if<node_call::hold>(&request);
    if (copy == copies_.end() || (hold != nullptr && !catalog_->changes.contains(hold->change))) {
        reply(region_not_open(region));
        return;
    }
    if (hold != nullptr) {
        copy->second.holds.push_back(hold->change);
    }
    copy->second.port->call(std::move(request), std::move(reply));
}

void local_copies::derive(const node_call::derive& request, callback<node_reply> reply) {
    std::set<region_id> sources;
    std::vector<region_id> involved;
    for (const derivation& each : request.derivations) {
        sources.insert(each.sources.begin(), each.sources.end());
        involved.push_back(each.target);
    }
    const auto missing =
        std::ranges::find_if(sources, [this](auto id) { return !copies_.contains(id); });
    if (missing != sources.end() || !catalog_->changes.contains(request.change)) {
        reply(missing != sources.end() ? region_not_open(*missing)
                                       : error(error_code::busy, "the change has been given up"));
        return;
    }
    involved.insert(involved.end(), sources.begin(), sources.end());
    in_use_.insert(involved.begin(), involved.end());
    const auto end = [this, involved, change = request.change,
                      reply = std::move(reply)](const result<done>& outcome) {
        release(involved);
        if (!catalog_->changes.contains(change)) {
            sweep();
        }
        reply(outcome.ok() ? result<node_reply>(done{}) : outcome.error());
    };

    struct flushes {
        std::size_t left = 0;
        result<done> outcome;
    };
    const auto state = std::make_shared<flushes>(flushes{sources.size() + 1});
    const auto asked = std::make_shared<const node_call::derive>(request);
    const auto flushed = [this, state, asked, end](const result<node_reply>& outcome) {
        if (!outcome.ok()) {
            state->outcome = outcome.error();
        }
        if (--state->left == 0) {
            state->outcome.ok() ? edit_manifest([this, asked] { storage_.derive(*asked); }, end)
                                : end(state->outcome);
        }
    };
    for (const region_id source : sources) {
        node_call::derive part;
        if (const auto held = request.held.find(source); held != request.held.end()) {
            part.held.insert(*held);
        }
        copies_.at(source).port->call(std::move(part), flushed);
    }
    flushed(node_reply(done{}));
}

bool local_copies::note(region_id region, copy_report report) {
    const auto copy = copies_.find(region);
    if (copy != copies_.end()) {
        copy->second.report = std::move(report);
    }
    return copy != copies_.end();
}

void local_copies::clear() {
    retries_.cut();
    copies_.clear();
    must_follow_again_ = false;
    environment_.publish(routes_ = std::make_shared<route_table>(route_table{catalog_}));
}

} // namespace troupe
