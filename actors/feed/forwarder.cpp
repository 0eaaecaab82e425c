#include "actors/feed/forwarder.hpp"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "actors/feed/shipper.hpp"
#include "actors/runtime/runtime.hpp"

namespace troupe::feed {

class forwarder::state {
public:
    state(node_link node, std::string folder)
        : node_(node), folder_(std::move(folder)),
          thread_([this](const std::stop_token& stop) { run(stop); }) {}

    std::vector<telemetry::peer_progress> progress() const {
        const std::lock_guard guard(mutex_);
        std::vector<telemetry::peer_progress> all;
        all.reserve(shippers_.size());
        for (const auto& [added, each] : shippers_) {
            all.push_back(each->progress());
        }
        return all;
    }

private:
    using shipper_map = std::map<stamp, std::unique_ptr<shipper>>;

    void run(const std::stop_token& stop) {
        constexpr std::chrono::milliseconds period{200};
        std::condition_variable_any never;
        node_id self{};
        run_and_wait(node_.loop, [&] { self = node_.node.self(); });
        while (!stop.stop_requested()) {
            retire(follow(node_.catalog(), self));
            std::unique_lock lock(mutex_);
            never.wait_for(lock, stop, period, [] { return false; });
        }
        retire(follow(std::make_shared<catalog>(), {}));
    }

    /// Returns those whose peers have gone.
    shipper_map follow(const catalog_ptr& newest, node_id self) {
        const std::lock_guard guard(mutex_);
        shipper_map former = std::exchange(shippers_, {});
        for (const auto& [name, peer] : newest->peers) {
            if (auto known = former.extract(peer->added)) {
                shippers_.insert(std::move(known));
                continue;
            }
            sink_options options{peer_target::parse(peer->address), newest->cluster_id,
                                 folder_ + "/" + name};
            const auto make_sink =
                options.target.topic.empty() ? make_cluster_sink : make_kafka_sink;
            shippers_[peer->added] = std::make_unique<shipper>(node_, self, name, peer->added,
                                                               make_sink(std::move(options)));
        }
        return former;
    }

    /// They end side by side.
    static void retire(const shipper_map& retired) {
        for (const auto& [added, each] : retired) {
            each->request_stop();
        }
    }

    const node_link node_;
    const std::string folder_;
    mutable std::mutex mutex_;
    shipper_map shippers_; ///< By when their peers were added.
    std::jthread thread_;
};

forwarder::forwarder(event_loop& loop, service& node, std::string folder)
    : state_(std::make_unique<state>(node_link{loop, node}, std::move(folder))) {}

forwarder::~forwarder() = default;

std::vector<telemetry::peer_progress> forwarder::progress() const {
    return state_->progress();
}

} // namespace troupe::feed
