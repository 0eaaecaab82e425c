#include "tests/simulation/harness/random_run.hpp"

#include <array>
#include <optional>

#include <fmt/core.h>

#include "tests/simulation/harness/faults.hpp"
#include "tests/simulation/harness/follower.hpp"
#include "tests/simulation/harness/workload.hpp"

namespace troupe::simulation {

namespace {

constexpr std::uint64_t least_operations = 1000;
constexpr std::uint64_t least_faults = 5;
constexpr span stormy_period = 6s;

build random_build(timeline& time) {
    static constexpr std::array<std::size_t, 3> flushes{4 << 10, 8 << 10, 1 << 20};
    static constexpr std::array<std::size_t, 3> histories{1 << 10, 8 << 10, 1 << 20};
    return {.flush = time.pick(flushes),
            .log_file = std::uint64_t{16 << 10} << time.below(3),
            .history = time.pick(histories),
            .memstores = std::size_t{1} << (time.chance(15) ? 16 : 20),
            .cache = std::size_t{1} << (time.chance(20) ? 0 : 20),
            .region = std::uint64_t{1} << (time.chance(10) ? 11 : 30),
            .disk = time.chance(30) ? 30ms : 2ms};
}

class random_run {
public:
    random_run(std::uint64_t seed, bool tracing) : world_(seed, tracing) {
        world_.is_fed = seed % 2 == 0;
    }

    run_summary play() {
        const std::size_t machines = 3 + time_.below(3);
        world_.found(machines, random_build(time_), {"f", "l"});
        world_.net.longest_trip = time_.chance(30) ? 20ms : 400us;
        world_.catalogs.on_write = [this] {
            if (time_.chance(50)) {
                time_.after(time_.between(0ms, 10ms), [this] { strike_if_due(); });
            }
        };
        workload clients(world_);
        std::optional<follower> feed;
        if (world_.is_fed) {
            feed.emplace(world_);
        }
        plan();
        undo_closures();
        time_.run_for(stormy_period + 2s);
        time_.run_until([this] { return faults_.have_ended(); }, 2min, 10ms);
        time_.note("run", "the faults have ended");
        clients.finish(least_operations);
        if (feed) {
            feed->finish(clients);
        }
        world_.await_recovery();
        return {clients.answered(), faults_.begun(), changes_, time_.fingerprint()};
    }

private:
    /// Many a fault comes within a change, or while the cluster is getting over the fault before.
    void plan() {
        span at{};
        const std::uint64_t more = time_.below(time_.chance(30) ? 26 : 4);
        for (std::uint64_t left = least_faults + more; left > 0; --left) {
            const bool follows = at < stormy_period && time_.chance(40);
            at = follows ? at + time_.between(0ms, 1500ms) : time_.between(0ms, stormy_period);
            time_.after(at, [this] {
                ++faults_due_;
                time_.after(time_.chance(50) ? 0ms : 400ms, [this] { strike_if_due(); });
            });
            if (time_.chance(60)) {
                time_.after(std::max(0us, at - time_.between(0ms, 30ms)), [this] { change(); });
            }
        }
        for (std::uint64_t left = 2 + time_.below(5); left > 0; --left) {
            time_.after(time_.between(0ms, stormy_period), [this] { change(); });
        }
    }

    /// A fault that is due may wait a moment, to strike just as the catalog changes.
    void strike_if_due() {
        if (faults_due_ > 0) {
            --faults_due_;
            faults_.strike(choose_victim());
        }
    }

    machine& choose_victim() {
        const catalog& contents = *world_.catalogs.contents();
        return time_.chance(25) ? world_.machine_of(contents.coordinator)
                                : time_.pick(world_.machines);
    }

    admin_request choose_change() {
        const std::vector<region_descriptor>& regions = world_.table().regions;
        const std::size_t index = time_.below(regions.size());
        const admin::region_selection one{the_table, regions[index].id};
        const node_id node = time_.pick(world_.catalogs.contents()->nodes).first;
        switch (time_.below(17)) {
        case 0:
        case 1:
        case 2:
            return admin::split{{the_table}, workload::row_key(time_.below(workload::row_count))};
        case 3:
        case 4:
        case 5:
            return admin::merge{
                {one.region, regions[index == 0 ? regions.size() > 1 : index - 1].id}};
        case 6:
            return admin::flush{one};
        case 7:
            return admin::compact{{the_table}, time_.chance(50)};
        case 8:
            return admin::take_snapshot{"s", the_table};
        case 9:
            return time_.chance(50) ? admin_request(admin::drop_snapshot{"s"}) : admin::check{};
        case 10:
            return admin::drain_node{node};
        case 11:
            return admin::clone_snapshot{"s", {.qualifier = "clone"}};
        case 12:
            return admin::alter_table{
                schema_with(2 + time_.below(world_.machines.size() - 1), world_.is_fed)};
        case 13:
            return admin::disable_table{the_table};
        default:
            return admin::move_region{one.region, node};
        }
    }

    void change() {
        admin_request request = choose_change();
        const std::string name = fmt::format("request {}", request.index());
        time_.note("operator", name);
        world_.administer(time_.below(world_.machines.size()), std::move(request), 1min,
                          [this, name](const result<admin_reply>& outcome) {
                              changes_ += outcome.ok() ? 1 : 0;
                              time_.note("operator",
                                         name + ": " +
                                             (outcome.ok() ? "done" : outcome.error().what()));
                          });
    }

    /// Enables the table again at once, and ends drains once the storm is over.
    void undo_closures() {
        const auto request = [this](admin_request asked) {
            world_.administer(time_.below(world_.machines.size()), std::move(asked), 1s,
                              [](const result<admin_reply>& /*outcome*/) {});
        };
        if (!world_.table().enabled) {
            request(admin::enable_table{the_table});
        }
        for (const auto& [node, entry] : world_.catalogs.contents()->nodes) {
            if (entry.state == node_state::draining && time_.now() > stormy_period) {
                request(admin::drain_node{node, false});
            }
        }
        time_.after(300ms, [this] { undo_closures(); });
    }

    world world_;
    timeline& time_ = world_.time;
    faults faults_{world_};
    std::uint64_t faults_due_ = 0;
    std::uint64_t changes_ = 0;
};

} // namespace

run_summary run_seed(std::uint64_t seed, bool tracing) {
    return random_run(seed, tracing).play();
}

} // namespace troupe::simulation
