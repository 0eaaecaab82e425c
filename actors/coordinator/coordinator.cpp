#include "actors/coordinator/coordinator.hpp"

#include "actors/coordinator/auto_merge.hpp"
#include "actors/coordinator/auto_split.hpp"
#include "actors/coordinator/balancer.hpp"
#include "actors/coordinator/caretaker.hpp"
#include "actors/coordinator/requests.hpp"
#include "protocol/model/access_requests.hpp"

namespace troupe {
namespace {

constexpr std::chrono::minutes snapshot_cleanup_period{30};

class coordinator final : public coordinator_port {
public:
    coordinator(cluster_access& cluster, catalog_store& store, catalog_ptr stored,
                coordinator_settings settings)
        : shared_(cluster, store, std::move(stored), std::move(settings)) {
        shared_.wake_caretaker = [this] { caretaker_.tend(); };
        shared_.keeper.watch([this](const std::vector<region_id>& changed) { note(changed); });
    }

    coordinator(const coordinator&) = delete;
    coordinator& operator=(const coordinator&) = delete;

    ~coordinator() override {
        shared_.jobs.abandon();
    }

    void administer(admin_request request, callback<admin_reply> reply) override {
        shared_.jobs.launch(answer(std::move(request), std::move(reply)));
    }

    void report(node_id from, node_report report) override {
        shared_.jobs.launch(take_report(from, std::move(report)));
    }

    void learn(catalog_ptr catalog) override {
        shared_.jobs.launch(take_catalog(std::move(catalog)));
    }

    void review() override {
        shared_.jobs.launch(run_review());
    }

    void stop(callback<done> reply) override {
        shared_.jobs.launch(run_stop(std::move(reply)));
    }

private:
    // Each event is a job, so that the jobs which it starts or wakes run after it, not within it.

    job<> take_report(node_id from, node_report report) {
        for (const region_load& load : report.loads) {
            const std::optional<region_place> place = shared_.keeper.regions().find(load.region);
            if (place && place->region().primary() == from) {
                merges_.note_load(load);
                shared_.keeper.measure(load);
                splits_.consider(load.region);
            }
        }
        caretaker_.report(from, report);
        co_return;
    }

    job<> take_catalog(catalog_ptr catalog) {
        shared_.keeper.learn(std::move(catalog));
        co_return;
    }

    job<> run_review() {
        caretaker_.review();
        if (shared_.stopping || !shared_.keeper.is_in_office()) {
            shared_.end_all_moves(
                error(error_code::unavailable, "the coordinator is changing; try again"));
            co_return;
        }
        splits_.review();
        merges_.review();
        balancer_.review();
        if (!next_cleanup_ || shared_.now() >= *next_cleanup_) {
            next_cleanup_ = shared_.now() + snapshot_cleanup_period;
            drop_expired_snapshots(shared_);
        }
    }

    job<> run_stop(callback<done> reply) {
        shared_.stopping = true;
        if (shared_.changes_under_way == 0) {
            reply(done{});
        } else {
            shared_.awaiting_stop.push_back(std::move(reply));
        }
        co_await run_review();
    }

    void note(const std::vector<region_id>& changed) {
        if (!shared_.keeper.is_single_node()) {
            shared_.nodes.refresh(shared_.contents());
            shared_.to_examine.insert(changed.begin(), changed.end());
        }
        for (const region_id region : changed) {
            splits_.consider(region);
            merges_.note_change(region);
        }
        if (!changed.empty() && started_) {
            caretaker_.tend();
        }
        started_ = true;
    }

    job<> answer(admin_request request, callback<admin_reply> reply) {
        const auto dispatch = [this](const auto& known) { return reply_to(known); };
        result<admin_reply> outcome;
        try {
            outcome = co_await std::visit(dispatch, request);
        } catch (const error& failure) {
            outcome = failure;
        }
        reply(std::move(outcome));
    }

    job<admin_reply> reply_to(const admin::read_catalog& /*request*/) {
        co_return shared_.keeper.current();
    }

    job<admin_reply> reply_to(const admin::locate_table& request) {
        co_return shared_.contents().table(request.table);
    }

    job<admin_reply> reply_to(const admin::read_status& /*request*/) {
        co_return co_await read_status(shared_);
    }

    job<admin_reply> reply_to(const admin::check& request) {
        co_return co_await check_cluster(shared_, request);
    }

    job<admin_reply> reply_to(const admin::access_control& request) {
        co_await shared_.as_change(serve(shared_, request));
        co_return std::make_shared<const access_reply>();
    }

    job<admin_reply> reply_to(const admin::balance& /*request*/) {
        shared_.check_running();
        co_return balancer_.run_round(true);
    }

    job<admin_reply> reply_to(const admin::set_switch& request) {
        bool before = false;
        const catalog_edit edit = [&](catalog_draft& draft) {
            if (!draft.view().switches.contains(request.which)) {
                throw error(error_code::invalid_argument, "there is no such switch");
            }
            before = std::exchange(draft.edit().switches.at(request.which), request.on);
        };
        co_await shared_.as_change(shared_.commit(edit));
        co_return before;
    }

    template <class Request>
    job<admin_reply> reply_to(const Request& request) {
        // These change nothing in the catalog, and a stop must not wait for a long one.
        if constexpr (std::is_same_v<Request, admin::flush> ||
                      std::is_same_v<Request, admin::compact>) {
            co_await serve(shared_, request);
        } else {
            co_await shared_.as_change(serve(shared_, request));
        }
        co_return done{};
    }

    coordination shared_;
    caretaker caretaker_{shared_};
    auto_split splits_{shared_};
    auto_merge merges_{shared_};
    balancer balancer_{shared_};
    std::optional<steady_time> next_cleanup_;
    bool started_ = false; ///< Nothing is decided within the constructor.
};

} // namespace

std::unique_ptr<coordinator_port> make_coordinator(cluster_access& cluster, catalog_store& store,
                                                   catalog_ptr stored,
                                                   coordinator_settings settings) {
    return std::make_unique<coordinator>(cluster, store, std::move(stored), std::move(settings));
}

void take_over(catalog& contents, node_id node) {
    contents.coordinator = node;
    contents.coordinator_epoch = successor(contents.coordinator_epoch);
    contents.changes.clear();
}

} // namespace troupe
