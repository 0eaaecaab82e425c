// A node as a state machine: events come in as calls on the first loop, and effects go out through
// its environment. A single node is a member with no others.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "actors/cluster/catalog_gossip.hpp"
#include "actors/cluster/coordinator_term.hpp"
#include "actors/cluster/copy_reports.hpp"
#include "actors/cluster/election.hpp"
#include "actors/cluster/peer_calls.hpp"
#include "actors/runtime/lifeline.hpp"

namespace troupe {

struct member_settings {
    stamp started{}; ///< In a cluster, as it has enrolled.
    std::uint64_t memory_budget = 0;
    coordinator_settings coordinator;
};

/// No reply runs within the call that took it.
class member final : public cluster_access {
public:
    member(member_environment& environment, node_storage& storage, catalog_store& store,
           member_settings settings);

    /// `reply` runs once its copies have opened.
    void start(const catalog_ptr& first, callback<done> reply);

    /// Hands its duties to other nodes, as far as they can take them, within a few seconds.
    void leave(callback<done> reply);

    /// Lets the coordinator's changes finish.
    void stop_coordinating(callback<done> reply);

    /// Lets go of the copies and the coordinator. Later events are ignored.
    void stop();

    // From the network.
    void receive(peer::packet packet);
    void link_broke(node_id node);

    // From its copies.
    void send(node_id to, peer::message message);
    void report(region_id region, copy_report state);
    void stored_size_changed();

    // From its clients.
    void administer(admin_request request, callback<admin_reply> reply);

    /// To the region's primary, on that node.
    template <class Request, class Reply>
    void forward(node_id primary, Request request, callback<Reply> reply) {
        request.reach = reach::local_primary;
        call_peer(primary, std::move(request), std::move(reply), error_code::region_not_serving);
    }

    const local_copies& copies() const {
        return copies_;
    }

    bool reaches_store() const {
        return election_.reaches_store();
    }

    void call(node_id node, node_request request, callback<node_reply> reply) override;
    void publish(catalog_ptr catalog, callback<done> reply) override;
    node_health health(node_id node) const override;
    bool may_judge_nodes() const override;
    stamp wall_clock() override;
    steady_time steady_clock() override;
    void after(std::chrono::milliseconds delay, callback<done> reply) override;
    void run_blocking(std::function<void()> work, callback<done> reply) override;
    void inform(const std::string& event) override;
    void warn(const std::string& warning) override;

    /// Serves `read_telemetry`, if it is set.
    std::function<void(std::string question, callback<std::optional<std::string>>)>
        answer_telemetry;

private:
    struct publication {
        std::uint64_t version = 0;
        std::uint64_t round = 0; ///< Of the local copies.
        callback<done> reply;
    };

    template <class Reply>
    callback<Reply> later(callback<Reply> reply) {
        return [&environment = environment_, reply = std::move(reply)](result<Reply> outcome) {
            environment.post(
                [reply, outcome = std::move(outcome)]() mutable { reply(std::move(outcome)); });
        };
    }

    template <class Request, class Reply>
    void call_peer(node_id node, Request request, callback<Reply> reply, error_code if_absent) {
        if (!stopped_ && beats_.health(node).in_touch) {
            send(node, peer::call{calls_.expect(node, std::move(reply)), std::move(request)});
        } else {
            later(std::move(reply))(error(if_absent, name_of(node) + " does not answer"));
        }
    }

    bool is_running() const {
        return copies_.rounds() != 0 && !stopped_;
    }

    const catalog& known() const {
        return *gossip_.newest();
    }

    std::string name_of(node_id node) const;

    void tick();
    bool learn(const catalog_ptr& next);
    void learn_from_others(const catalog_ptr& next);
    void tell_all();
    void follow_coordinator();
    void note_progress();
    void send_report();
    void note_health();
    void note_loss(node_id node);
    bool has_duties() const;
    void wait_until(const std::function<bool()>& condition, steady_time deadline, task then);

    // In member_requests.cpp.
    void take_in_order(peer::packet packet);
    void answer(node_id from, peer::call asked);
    void serve(node_request request, callback<node_reply> reply);
    void serve(admin_request request, callback<admin_reply> reply);
    void locate(const table_name& table, callback<admin_reply> reply);
    bool is_in_flux(const table_entry& table) const;
    void ask_coordinator(admin_request request, steady_time deadline,
                         const callback<admin_reply>& reply);

    member_environment& environment_;
    catalog_store& store_;
    const member_settings settings_;
    const node_id self_;

    catalog_gossip gossip_;
    heartbeats beats_;
    local_copies copies_;
    copy_reports reports_;
    peer_calls calls_;
    election election_;
    std::unique_ptr<coordinator_term> term_;
    epoch coordinator_epoch_{};

    std::map<node_id, std::deque<peer::packet>> early_; ///< They wait for their sender's catalog.
    std::vector<publication> publications_;
    std::uint64_t announced_ = 0; ///< As adopted.
    bool copies_must_probe_ = false;
    bool report_is_due_ = false;
    bool stopped_ = false;
    lifeline waits_;
};

} // namespace troupe
