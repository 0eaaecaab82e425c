#include "tests/simulation/harness/host.hpp"

#include "tests/simulation/harness/hosted_copy.hpp"

namespace troupe::simulation {

namespace {

/// In the place of the coordinator's actor.
class hosted_coordinator final : public coordinator_port {
public:
    hosted_coordinator(host& node, std::shared_ptr<coordinator_port> core)
        : host_(node), core_(std::move(core)) {}

    void administer(admin_request request, callback<admin_reply> reply) override {
        mail(&coordinator_port::administer, std::move(request), std::move(reply));
    }

    void report(node_id from, node_report news) override {
        mail(&coordinator_port::report, from, std::move(news));
    }

    void learn(catalog_ptr stored) override {
        mail(&coordinator_port::learn, std::move(stored));
    }

    void review() override {
        mail(&coordinator_port::review);
    }

    void stop(callback<done> reply) override {
        mail(&coordinator_port::stop, std::move(reply));
    }

private:
    template <class Method, class... Arguments>
    void mail(Method method, Arguments... arguments) {
        host_.post(std::bind_front(method, core_, std::move(arguments)...));
    }

    host& host_;
    std::shared_ptr<coordinator_port> core_;
};

} // namespace

host::host(machine& place, opened_node opened)
    : machine_(place), time_(place.time), opened_(std::move(opened)),
      log_(place, events, storage(), [this](region_id region) { flush(region); }),
      member_(*this, storage(), place.session,
              {opened_.started, place.settings.memory, {place.settings.max_region_size}}) {
    storage().resources.history_limit = place.limits.history;
    storage().resources.memstore_limit = place.limits.memstores;
    storage().resources.flush_size = place.limits.flush;
    storage().resources.nonce_limit = 1 << 20;
    post([this] {
        member_.start(opened_.catalog, [](const result<done>& /*opened*/) {});
        keep_house();
    });
}

host::~host() {
    time_.end(events);
    for (const auto& each : copies_) {
        if (const auto copy = each.lock()) {
            copy->end();
        }
    }
    member_.stop();
}

void host::leave(task then) {
    post([this, then = std::move(then)] {
        member_.leave([this, then](const result<done>& /*left*/) {
            time_.after(0us, [this, then, &place = machine_] {
                if (place.node() == this) {
                    then();
                }
            });
        });
    });
}

void host::receive(peer::packet packet) {
    member_.receive(std::move(packet));
}

void host::link_broke(std::size_t other) {
    for (const auto& [node, entry] : nodes_) {
        if (entry.port_offset == other) {
            member_.link_broke(node);
        }
    }
}

stamp host::wall_clock() {
    return machine_.wall_clock();
}

steady_time host::steady_clock() {
    return machine_.steady_clock();
}

void host::post(task work) {
    time_.after(5us, std::move(work), &events);
}

void host::after(std::chrono::milliseconds delay, task work) {
    time_.after(machine_.true_length(delay), std::move(work), &events);
}

void host::run_blocking(task work, callback<done> reply) {
    auto run = [this, work = std::move(work), reply = std::move(reply)]() mutable {
        result<done> outcome = attempt([&] {
            std::exchange(work, {})();
            return done{};
        });
        if (machine_.files->crashed()) {
            halt({error_code::io_failed, "the power has failed"});
            return;
        }
        const span rest = machine_.session.take_time_spent() + time_.between(5us, 500us);
        time_.after(rest, std::bind_front(std::move(reply), std::move(outcome)), &events);
    };
    time_.after(machine_.disk_delay(), std::move(run), &events);
}

void host::set_nodes(const std::map<node_id, node_entry>& nodes) {
    nodes_ = nodes;
}

void host::send(node_id to, std::uint64_t catalog_version, peer::message message) {
    if (const auto entry = nodes_.find(to); entry != nodes_.end()) {
        machine_.net.send(machine_.index, entry->second.port_offset, to,
                          {id(), opened_.started, catalog_version, std::move(message)});
    } else {
        post([this, to] { member_.link_broke(to); });
    }
}

void host::reconnect(node_id node) {
    machine_.net.break_link(machine_.index, nodes_.at(node).port_offset);
}

std::shared_ptr<region_port> host::run_region(std::shared_ptr<region_store> data) {
    auto copy = std::make_shared<hosted_copy>(*this, machine_, std::move(data));
    copy->start_ticking();
    copies_.push_back(copy);
    return copy;
}

std::unique_ptr<coordinator_port> host::run_coordinator(std::unique_ptr<coordinator_port> core) {
    return std::make_unique<hosted_coordinator>(*this, std::move(core));
}

void host::publish(route_table_ptr routes) {
    routes_ = std::move(routes);
}

bool host::log_is_stalled() {
    return log_.busy_for() > longest_log_write;
}

void host::inform(const std::string& event) {
    machine_.note(event);
}

void host::warn(const std::string& warning) {
    machine_.note(warning);
}

void host::halt(const error& cause) {
    machine_.halt(cause);
}

void host::flush(region_id region) {
    const auto& copies = member_.copies().all();
    if (const auto copy = copies.find(region); copy != copies.end()) {
        copy->second.port->call(node_call::flush{region}, {});
    }
}

void host::keep_house() {
    if (storage().segments.has_garbage()) {
        run_blocking([this] { storage().segments.collect_garbage(); },
                     [](const result<done>& /*collected*/) {});
    }
    after(100ms, [this] { keep_house(); });
}

} // namespace troupe::simulation
