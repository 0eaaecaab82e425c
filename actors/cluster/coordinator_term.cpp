#include "actors/cluster/coordinator_term.hpp"

#include "actors/coordinator/coordinator.hpp"

namespace troupe {

/// Owns the state machine, which lasts until its actor has ended and its blocking work is done.
class coordinator_term::gate final : public cluster_access,
                                     public std::enable_shared_from_this<gate> {
public:
    explicit gate(cluster_access& cluster) : cluster_(cluster) {}

    template <class Value>
    callback<Value> while_open(callback<Value> reply) {
        return [weak = weak_from_this(), reply = std::move(reply)](result<Value> outcome) {
            if (const auto self = weak.lock(); self && self->is_open && reply) {
                reply(std::move(outcome));
            }
        };
    }

    void call(node_id node, node_request request, callback<node_reply> reply) override {
        if (is_open) {
            cluster_.call(node, std::move(request), while_open(std::move(reply)));
        }
    }

    void publish(catalog_ptr catalog, callback<done> reply) override {
        if (is_open) {
            cluster_.publish(std::move(catalog), while_open(std::move(reply)));
        }
    }

    node_health health(node_id node) const override {
        return cluster_.health(node);
    }

    bool may_judge_nodes() const override {
        return cluster_.may_judge_nodes();
    }

    stamp wall_clock() override {
        return cluster_.wall_clock();
    }

    std::chrono::steady_clock::time_point steady_clock() override {
        return cluster_.steady_clock();
    }

    void after(std::chrono::milliseconds delay, callback<done> reply) override {
        cluster_.after(delay, while_open(std::move(reply)));
    }

    void run_blocking(std::function<void()> work, callback<done> reply) override {
        if (is_open) {
            cluster_.run_blocking(std::move(work),
                                  [kept = shared_from_this(), reply = while_open(std::move(reply))](
                                      const result<done>& outcome) { reply(outcome); });
        }
    }

    void inform(const std::string& event) override {
        cluster_.inform(event);
    }

    void warn(const std::string& warning) override {
        cluster_.warn(warning);
    }

    /// What the actor is given in place of the state machine itself.
    class share final : public coordinator_port {
    public:
        explicit share(std::shared_ptr<gate> owner) : owner_(std::move(owner)) {}

        void administer(admin_request request, callback<admin_reply> reply) override {
            owner_->core->administer(std::move(request), std::move(reply));
        }

        void report(node_id from, node_report report) override {
            owner_->core->report(from, std::move(report));
        }

        void learn(catalog_ptr catalog) override {
            owner_->core->learn(std::move(catalog));
        }

        void review() override {
            owner_->core->review();
        }

        void stop(callback<done> reply) override {
            owner_->core->stop(std::move(reply));
        }

    private:
        std::shared_ptr<gate> owner_;
    };

    bool is_open = true;
    std::unique_ptr<coordinator_port> core;

private:
    cluster_access& cluster_;
};

coordinator_term::coordinator_term(member_environment& environment, cluster_access& cluster,
                                   catalog_store& store, const catalog_ptr& stored,
                                   coordinator_settings settings)
    : epoch(stored->coordinator_epoch), gate_(std::make_shared<gate>(cluster)) {
    gate_->core = make_coordinator(*gate_, store, stored, std::move(settings));
    port_ = environment.run_coordinator(std::make_unique<gate::share>(gate_));
}

coordinator_term::~coordinator_term() {
    gate_->is_open = false;
}

void coordinator_term::administer(admin_request request, callback<admin_reply> reply) {
    requests_[++last_request_] = std::move(reply);
    port_->administer(
        std::move(request),
        gate_->while_open<admin_reply>([this, id = last_request_](result<admin_reply> outcome) {
            if (const auto asker = requests_.extract(id)) {
                asker.mapped()(std::move(outcome));
            }
        }));
}

void coordinator_term::fail_requests(const error& reason) {
    for (const auto& [id, reply] : std::exchange(requests_, {})) {
        reply(reason);
    }
}

} // namespace troupe
