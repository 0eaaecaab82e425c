// How a member takes packets from other nodes, and requests from anywhere.
#include <algorithm>

#include <fmt/core.h>

#include "actors/cluster/member.hpp"
#include "protocol/model/version.hpp"

namespace troupe {

using namespace std::chrono_literals;

namespace {

template <class Request>
struct reply_to;

template <>
struct reply_to<batch_request> : std::type_identity<batch_reply> {};
template <>
struct reply_to<scan_request> : std::type_identity<scan_page> {};
template <>
struct reply_to<aggregate_request> : std::type_identity<aggregate_totals> {};
template <>
struct reply_to<task_request> : std::type_identity<task_reply> {};
template <>
struct reply_to<node_request> : std::type_identity<node_reply> {};
template <>
struct reply_to<admin_request> : std::type_identity<admin_reply> {};

} // namespace

void member::receive(peer::packet packet) {
    if (!is_running()) {
        return;
    }
    election_.hear_of(packet.catalog_version);
    if (const auto* news = std::get_if<peer::catalog_news>(&packet.message)) {
        if (packet.catalog_version > known().version) {
            const result<catalog_ptr> next = attempt([&] { return gossip_.apply(*news); });
            next.ok() && next.value() ? learn_from_others(next.value()) : beats_.ask(packet.from);
        }
        return;
    }
    const auto sender = known().nodes.find(packet.from);
    const bool is_current =
        sender != known().nodes.end() && sender->second.started == packet.started;
    if (const auto* beat = std::get_if<peer::heartbeat>(&packet.message)) {
        if (!is_current) {
            return;
        }
        if (!beat->is_answer) {
            if (auto news = gossip_.news_for(packet.from, packet.catalog_version, steady_clock())) {
                send(packet.from, std::move(*news));
            }
        }
        beats_.receive(packet.from, packet.catalog_version, *beat);
        note_progress();
    } else if (std::holds_alternative<peer::pulse>(packet.message)) {
        if (is_current) {
            beats_.receive_pulse(packet.from);
        }
    } else if (packet.catalog_version > known().version) {
        constexpr std::size_t most_early = 1 << 16;
        std::deque<peer::packet>& early = early_[packet.from];
        if (early.empty()) {
            beats_.ask(packet.from);
        }
        early.size() < most_early ? early.push_back(std::move(packet)) : link_broke(packet.from);
    } else if (is_current) {
        take_in_order(std::move(packet));
    }
}

void member::take_in_order(peer::packet packet) {
    if (auto* message = std::get_if<peer::region_message>(&packet.message)) {
        if (const auto copy = copies_.all().find(message->region); copy != copies_.all().end()) {
            copy->second.port->receive(packet.from, std::move(*message));
        }
    } else if (auto* asked = std::get_if<peer::call>(&packet.message)) {
        answer(packet.from, std::move(*asked));
    } else if (auto* given = std::get_if<peer::answer>(&packet.message)) {
        calls_.receive(packet.from, std::move(*given));
    } else if (term_) {
        term_->port().report(packet.from, std::get<node_report>(std::move(packet.message)));
    }
}

void member::answer(node_id from, peer::call asked) {
    const auto serve_one = [&]<class Request>(Request& request) {
        using reply_type = typename reply_to<Request>::type;
        const auto reply =
            later<reply_type>([this, from, id = asked.id](result<reply_type> outcome) {
                send(from, outcome.ok() ? peer::answer{id, std::move(outcome).value()}
                                        : peer::answer{id, outcome.error()});
            });
        if constexpr (!requires { request.reach; }) {
            serve(std::move(request), reply);
        } else if (const route* way = copies_.routes().find(request.region, reach::local_primary)) {
            way->local->execute(std::move(request), [reply, kept = way->local](auto outcome) {
                reply(std::move(outcome));
            });
        } else {
            reply(region_not_open(request.region));
        }
    };
    std::visit(serve_one, asked.request);
}

void member::call(node_id node, node_request request, callback<node_reply> reply) {
    // Behind any catalog that the caller has published, so that the node waits for it.
    environment_.post(
        waits_.guard([this, node, request = std::move(request), reply = std::move(reply)] {
            node == self_ ? serve(request, reply)
                          : call_peer(node, request, reply, error_code::unavailable);
        }));
}

void member::serve(node_request request, callback<node_reply> reply) {
    if (std::holds_alternative<node_call::read_status>(request)) {
        node_status status = reports_.status();
        status.version = version;
        status.started = settings_.started;
        status.memory_budget = settings_.memory_budget;
        status.reaches_zookeeper = reaches_store();
        reply(node_reply(std::move(status)));
    } else if (auto* asked = std::get_if<node_call::read_telemetry>(&request)) {
        if (!answer_telemetry) {
            reply(node_reply(std::optional<std::string>()));
            return;
        }
        answer_telemetry(std::move(asked->question), [reply](auto told) {
            reply(attempt([&] { return node_reply(std::move(told).value()); }));
        });
    } else {
        copies_.call(std::move(request), std::move(reply));
    }
}

void member::serve(admin_request request, callback<admin_reply> reply) {
    if (term_) {
        term_->administer(std::move(request), std::move(reply));
    } else {
        reply(error(error_code::unavailable, "the cluster is choosing a coordinator; try again"));
    }
}

void member::administer(admin_request request, callback<admin_reply> reply) {
    reply = later(std::move(reply));
    if (stopped_) {
        reply(error(error_code::unavailable, "the node is stopping"));
    } else if (std::holds_alternative<admin::read_catalog>(request)) {
        reply(admin_reply(gossip_.newest()));
    } else if (const auto* wanted = std::get_if<admin::locate_table>(&request)) {
        locate(wanted->table, std::move(reply));
    } else if (known().nodes.empty()) {
        serve(std::move(request), std::move(reply));
    } else {
        ask_coordinator(std::move(request), steady_clock() + 5s, reply);
    }
}

/// A request that was not delivered is sent again, until a coordinator has taken over.
void member::ask_coordinator(admin_request request, steady_time deadline,
                             const callback<admin_reply>& reply) {
    const bool only_reads = std::holds_alternative<admin::read_status>(request);
    const callback<admin_reply> answered = [=, this](result<admin_reply> outcome) {
        if (outcome.ok() || steady_clock() >= deadline ||
            (outcome.error().code() != error_code::unavailable && !only_reads)) {
            reply(std::move(outcome));
        } else {
            environment_.after(
                50ms, waits_.guard([=, this] { ask_coordinator(request, deadline, reply); }));
        }
    };
    if (known().coordinator == self_) {
        serve(std::move(request), answered);
    } else {
        call_peer(known().coordinator, std::move(request), answered, error_code::unavailable);
    }
}

void member::locate(const table_name& table, callback<admin_reply> reply) {
    const auto is_settled = [this, table] {
        const auto entry = known().tables.find(table);
        return entry == known().tables.end() || !beats_.hears_most() || !is_in_flux(*entry->second);
    };
    wait_until(is_settled, steady_clock() + 3s, [this, table, reply = std::move(reply)] {
        if (election_.is_cut_off(known())) {
            reply(error(error_code::unavailable, "this node is cut off from its cluster"));
        } else {
            reply(attempt([&] { return admin_reply(known().table(table)); }));
        }
    });
}

/// Whether one of its regions is about to have another place.
bool member::is_in_flux(const table_entry& table) const {
    if (known().changes.empty() && known().nodes.empty()) {
        return false;
    }
    return std::ranges::any_of(table.regions, [this](const region_descriptor& region) {
        if (region.primary() == self_) {
            const auto copy = copies_.all().find(region.id);
            return copy != copies_.all().end() && !copy->second.holds.empty();
        }
        const node_health primary = beats_.health(region.primary());
        return !primary.in_touch && primary.silent_for < 3s &&
               std::ranges::count(region.replicas, true, &replica::in_sync) > 1;
    });
}

} // namespace troupe
