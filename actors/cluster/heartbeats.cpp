#include "actors/cluster/heartbeats.hpp"

#include <algorithm>

namespace troupe {

using namespace std::chrono_literals;

void heartbeats::set_nodes(const std::map<node_id, node_entry>& nodes) {
    const auto is_gone = [&](node_id node) {
        const auto entry = nodes.find(node);
        return entry == nodes.end() || entry->second.state == node_state::lost;
    };
    std::vector<node_id> changed;
    std::erase_if(others_, [&](const auto& other) {
        if (is_gone(other.first)) {
            other.second.contact->in_touch = false;
            changed.push_back(other.first);
        }
        return is_gone(other.first);
    });
    const steady_time now = environment_.steady_clock();
    for (const auto& [node, entry] : nodes) {
        if (is_gone(node)) {
            resources_.contacts.of(node).in_touch = false;
        } else if (node != resources_.self && others_[node].started != entry.started) {
            constexpr auto grace = 1s;
            node_contact& contact = resources_.contacts.of(node);
            contact.in_touch = true;
            contact.leaving = false;
            others_[node] = {&contact, entry.started, now, now + grace, now};
            changed.push_back(node);
        }
    }
    std::ranges::for_each(changed, hooks_.packets_lost);
    if (!changed.empty()) {
        hooks_.health_changed();
    }
}

bool heartbeats::is_leaving() const {
    return stopping_ || resources_.log_is_full;
}

void heartbeats::tick() {
    const steady_time now = environment_.steady_clock();
    // If this node has been held up, the others' answers may be waiting to be read.
    const bool was_paused = now - std::exchange(last_tick_, now) > 3 * period;
    bool changed = false;
    for (auto& [node, other] : others_) {
        if (was_paused && other.contact->in_touch) {
            other.trusted_until = std::max(other.trusted_until, now + patience - period);
        }
        if (now >= other.trusted_until && other.contact->in_touch.exchange(false)) {
            changed = true;
            other.reconnected = now;
            hooks_.packets_lost(node);
        }
        if (!other.contact->in_touch && now - other.reconnected >= 1s) {
            other.reconnected = now;
            environment_.reconnect(node);
        }
    }
    ask_all();
    if (changed) {
        hooks_.health_changed();
    }
}

void heartbeats::ask_all() {
    for (const auto& [node, other] : others_) {
        ask(node);
    }
}

void heartbeats::ask(node_id node) {
    if (const auto other = others_.find(node);
        other != others_.end() && !environment_.log_is_stalled()) {
        hooks_.send(node,
                    peer::heartbeat{false, environment_.steady_clock().time_since_epoch(), started_,
                                    adopted_, other->second.our_breaks, is_leaving()});
    }
}

void heartbeats::receive(node_id from, std::uint64_t catalog_version, const peer::heartbeat& beat) {
    const auto found = others_.find(from);
    if (found == others_.end()) {
        return;
    }
    peer_state& other = found->second;
    node_contact& contact = *other.contact;
    const steady_time now = environment_.steady_clock();
    contact.adopted = std::max(contact.adopted.load(), beat.adopted);
    bool changed = contact.leaving.exchange(beat.leaving) != beat.leaving;
    if (!beat.is_answer && !environment_.log_is_stalled()) {
        contact.granted_until = now + longest_lease;
        hooks_.send(from, peer::heartbeat{true, beat.asked_at, beat.asker_started, adopted_,
                                          other.our_breaks, is_leaving()});
    } else if (beat.is_answer && beat.asker_started == started_) {
        other.heard = now;
        other.trusted_until = now + patience;
        changed |= !contact.in_touch.exchange(true);
        steady_time& granted = other.grants[catalog_version];
        granted = std::max(granted, steady_time(beat.asked_at) + lease);
        count_grants(other);
    }
    if (beat.breaks > other.its_breaks) {
        other.its_breaks = beat.breaks;
        hooks_.packets_lost(from);
    }
    if (changed) {
        hooks_.health_changed();
    }
}

void heartbeats::receive_pulse(node_id from) {
    if (const auto other = others_.find(from);
        other != others_.end() && other->second.contact->in_touch) {
        other->second.trusted_until =
            std::max(other->second.trusted_until, environment_.steady_clock() + patience);
    }
}

/// The grantor's catalog may have given it this node's regions.
void heartbeats::count_grants(peer_state& other) const {
    while (!other.grants.empty() && other.grants.begin()->first <= adopted_) {
        other.contact->lease_until =
            std::max(other.contact->lease_until.load(), other.grants.begin()->second);
        other.grants.erase(other.grants.begin());
    }
}

void heartbeats::link_broke(node_id node) {
    if (const auto other = others_.find(node); other != others_.end()) {
        ++other->second.our_breaks;
        hooks_.packets_lost(node);
    }
}

void heartbeats::adopt(std::uint64_t version) {
    adopted_ = version;
    for (auto& [node, other] : others_) {
        count_grants(other);
    }
    ask_all();
}

void heartbeats::start_leaving() {
    stopping_ = true;
    ask_all();
    hooks_.health_changed();
}

node_health heartbeats::health(node_id node) const {
    if (node == resources_.self) {
        return {.leaving = is_leaving()};
    }
    const auto other = others_.find(node);
    if (other == others_.end()) {
        return {.in_touch = false, .silent_for = 24h};
    }
    const auto silence = environment_.steady_clock() - other->second.heard;
    return {other->second.contact->in_touch, std::chrono::floor<std::chrono::milliseconds>(silence),
            other->second.contact->leaving};
}

bool heartbeats::hears_most() const {
    const auto heard = std::ranges::count_if(
        others_, [](const auto& other) { return other.second.contact->in_touch.load(); });
    return 2 * heard >= std::ssize(others_);
}

bool heartbeats::all_have_adopted(std::uint64_t version) const {
    return std::ranges::all_of(others_, [version](const auto& other) {
        return !other.second.contact->in_touch || other.second.contact->adopted >= version;
    });
}

} // namespace troupe
