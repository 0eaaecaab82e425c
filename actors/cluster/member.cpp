#include "actors/cluster/member.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/peer/peer_network.hpp"

namespace troupe {

using namespace std::chrono_literals;

member::member(member_environment& environment, node_storage& storage, catalog_store& store,
               member_settings settings)
    : environment_(environment), store_(store), settings_(std::move(settings)),
      self_(storage.resources.self),
      beats_(environment, storage.resources, settings_.started,
             {.send = std::bind_front(&member::send, this),
              .health_changed = [this] { note_health(); },
              .packets_lost = std::bind_front(&member::note_loss, this)}),
      copies_(environment, storage, [this] { note_progress(); }), reports_(copies_, storage),
      calls_(settings_.started), election_(environment, store, beats_, self_,
                                           std::bind_front(&member::learn_from_others, this)) {
    storage.resources.leads_from = environment.steady_clock() + heartbeats::longest_lease;
}

void member::start(const catalog_ptr& first, callback<done> reply) {
    learn(first);
    tell_all();
    tick();
    wait_until([this, version = first->version] { return copies_.adopted() >= version; },
               steady_time::max(), std::bind_front(std::move(reply), done{}));
}

void member::wait_until(const std::function<bool()>& condition, steady_time deadline, task then) {
    if (condition() || environment_.steady_clock() >= deadline) {
        environment_.post(std::move(then));
    } else {
        environment_.after(2ms, waits_.guard([=, this] { wait_until(condition, deadline, then); }));
    }
}

void member::tick() {
    beats_.tick();
    if (!known().nodes.empty()) {
        election_.tick(known());
    }
    if (std::exchange(copies_must_probe_, false)) {
        for (const auto& [id, copy] : copies_.all()) {
            if (copy.descriptor->primary() == self_) {
                copy.port->contacts_changed();
            }
        }
    }
    send_report();
    if (term_) {
        term_->port().review();
    }
    environment_.after(heartbeats::period, waits_.guard([this] { tick(); }));
}

/// False if it is no newer. A single node's coordinator may list a change without a new version.
bool member::learn(const catalog_ptr& next) {
    const bool is_first = copies_.rounds() == 0;
    if (stopped_ || (!is_first && !next->nodes.empty() && next->version <= known().version)) {
        return false;
    }
    if (const auto entry = next->nodes.find(self_);
        !next->nodes.empty() &&
        (entry == next->nodes.end() || entry->second.started != settings_.started ||
         entry->second.state == node_state::lost)) {
        // It must not discard what it holds, nor go on granting leases.
        stop();
        environment_.halt(
            {error_code::unavailable, "this node has been removed from its cluster, or replaced"});
        return false;
    }
    const bool nodes_differ = !next->nodes.empty() && (is_first || next->nodes != known().nodes);
    gossip_.add(next);
    if (nodes_differ) {
        environment_.set_nodes(next->nodes);
        beats_.set_nodes(next->nodes);
    }
    copies_.follow(next);
    follow_coordinator();
    for (auto& [node, packets] : std::exchange(early_, {})) {
        for (peer::packet& packet : packets) {
            receive(std::move(packet));
        }
    }
    return true;
}

void member::learn_from_others(const catalog_ptr& next) {
    const epoch before = coordinator_epoch_;
    if (learn(next) && term_) {
        if (before == coordinator_epoch_) {
            term_->port().learn(next);
        }
        tell_all();
    }
}

void member::tell_all() {
    if (known().nodes.size() < 2) {
        return;
    }
    const peer::catalog_news news = gossip_.latest_news();
    for (const auto& [node, entry] : known().nodes) {
        if (node != self_ && beats_.health(node).in_touch) {
            send(node, news);
        }
    }
}

void member::follow_coordinator() {
    if (term_ && term_->epoch != known().coordinator_epoch) {
        term_->fail_requests({error_code::connection_lost,
                              "another node has become the coordinator; the change may or may not "
                              "have been made"});
        term_.reset();
    }
    if (!term_ && known().coordinator == self_) {
        if (!known().nodes.empty()) {
            environment_.inform("this node is now the coordinator");
        }
        term_ = std::make_unique<coordinator_term>(environment_, *this, store_, gossip_.newest(),
                                                   settings_.coordinator);
        term_->port().review();
    }
    if (std::exchange(coordinator_epoch_, known().coordinator_epoch) != coordinator_epoch_) {
        reports_.start_over();
        send_report();
    }
}

void member::publish(catalog_ptr catalog, callback<done> reply) {
    // Later, so that a coordinator is not deposed within a call of its own.
    environment_.post(waits_.guard([this, catalog = std::move(catalog), reply = std::move(reply)] {
        if (learn(catalog)) {
            tell_all();
        }
        if (reply) {
            publications_.push_back({catalog->version, copies_.rounds(), reply});
            note_progress();
        }
    }));
}

void member::note_progress() {
    if (stopped_) {
        return;
    }
    if (std::exchange(announced_, copies_.adopted()) != announced_) {
        beats_.adopt(announced_);
    }
    std::erase_if(publications_, [this](const publication& each) {
        const bool is_done =
            copies_.is_settled(each.round) && beats_.all_have_adopted(each.version);
        if (is_done) {
            later(each.reply)(done{});
        }
        return is_done;
    });
}

void member::note_health() {
    copies_must_probe_ = true;
    note_progress();
    if (term_) {
        term_->port().review();
    }
}

void member::note_loss(node_id node) {
    copies_must_probe_ |= beats_.health(node).in_touch;
    calls_.fail_all(node, {error_code::connection_lost,
                           fmt::format("the connection to {} was lost; the request may or may not "
                                       "have been carried out",
                                       name_of(node))});
}

void member::link_broke(node_id node) {
    if (is_running()) {
        beats_.link_broke(node);
    }
}

void member::send(node_id to, peer::message message) {
    if (!stopped_) {
        environment_.send(to, known().version, std::move(message));
    }
}

void member::report(region_id region, copy_report state) {
    if (copies_.note(region, std::move(state))) {
        reports_.note(region);
        if (!std::exchange(report_is_due_, true)) {
            environment_.after(1ms, waits_.guard([this] {
                report_is_due_ = false;
                send_report();
            }));
        }
    }
}

void member::stored_size_changed() {
    reports_.sizes_changed();
}

void member::send_report() {
    if (auto report = reports_.next(environment_.steady_clock())) {
        if (term_) {
            term_->port().report(self_, std::move(*report));
        } else if (beats_.health(known().coordinator).in_touch) {
            send(known().coordinator, std::move(*report));
        }
    }
}

/// Whether some region would wait for this node, though another could take its place.
bool member::has_duties() const {
    const auto can_step_in = [this](node_id node) {
        const node_health other = beats_.health(node);
        return node != self_ && other.in_touch && !other.leaving;
    };
    if (std::ranges::none_of(known().nodes,
                             [&](const auto& node) { return can_step_in(node.first); })) {
        return false;
    }
    return term_ || std::ranges::any_of(copies_.all(), [&](const auto& copy) {
               const region_descriptor& region = *copy.second.descriptor;
               const std::size_t others =
                   std::ranges::count_if(region.replicas, [&](const replica& each) {
                       return each.in_sync && can_step_in(each.node);
                   });
               return region.primary() == self_
                          ? others > 0
                          : region.replica_on(self_)->in_sync &&
                                others >= fewest_in_sync(*copy.second.table->schema);
           });
}

void member::leave(callback<done> reply) {
    const steady_time now = environment_.steady_clock();
    const auto has_stopped = std::make_shared<bool>();
    stop_coordinating([has_stopped](const result<done>& /*stopped*/) { *has_stopped = true; });
    wait_until([has_stopped] { return *has_stopped; }, now + 2s,
               [this, now, reply = std::move(reply)] {
                   beats_.start_leaving();
                   wait_until([this] { return !has_duties(); }, now + 7s,
                              std::bind_front(reply, done{}));
               });
}

void member::stop_coordinating(callback<done> reply) {
    term_ ? term_->port().stop(later(std::move(reply))) : later(std::move(reply))(done{});
}

void member::stop() {
    if (!std::exchange(stopped_, true) && copies_.rounds() != 0) {
        waits_.cut();
        term_.reset();
        early_.clear();
        copies_.clear();
    }
}

std::string member::name_of(node_id node) const {
    const auto entry = known().nodes.find(node);
    return entry == known().nodes.end() ? "a node that has been removed"
                                        : "the node at " + entry->second.address(peer_port);
}

node_health member::health(node_id node) const {
    return beats_.health(node);
}

bool member::may_judge_nodes() const {
    return election_.may_judge_nodes();
}

stamp member::wall_clock() {
    return environment_.wall_clock();
}

steady_time member::steady_clock() {
    return environment_.steady_clock();
}

void member::after(std::chrono::milliseconds delay, callback<done> reply) {
    environment_.after(delay, std::bind_front(std::move(reply), done{}));
}

void member::run_blocking(std::function<void()> work, callback<done> reply) {
    environment_.run_blocking(std::move(work), std::move(reply));
}

void member::inform(const std::string& event) {
    environment_.inform(event);
}

void member::warn(const std::string& warning) {
    environment_.warn(warning);
}

} // namespace troupe
