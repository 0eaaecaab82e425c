// A computer: its disk, its clocks, and a supervisor that keeps a node running on it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "actors/node/node_settings.hpp"
#include "actors/region/contact_book.hpp"
#include "tests/simulation/harness/network.hpp"
#include "tests/simulation/harness/store.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe::simulation {

class host;

/// What a machine is like in health. Its limits are small, so that a few writes take every path.
struct build {
    std::size_t flush = 4 << 10;
    std::uint64_t log_file = 16 << 10;
    std::size_t history = 16 << 10;
    std::size_t memstores = 1 << 20;
    std::size_t cache = 1 << 20;
    std::uint64_t region = 1 << 30;
    span disk = 2ms; ///< The longest that a piece of work on it takes.
};

class machine {
public:
    machine(timeline& events, network& links, store& catalogs, std::size_t number, build chosen);
    machine(const machine&) = delete;
    machine& operator=(const machine&) = delete;
    ~machine();

    /// From now on it starts the node whenever that has ended, or failed to start.
    void start();

    // The node stays down until `start`.
    void kill();
    void cut_power();

    /// As SIGTERM: the node hands its duties over and closes its files. `then` follows, unless the
    /// node ends in another way first.
    void stop(task then);

    /// The node has given up, or its disk has crashed under it.
    void halt(const error& cause);

    void pause();
    void resume();

    /// Null while the node is down.
    host* node() const {
        return node_.get();
    }

    stamp wall_clock() const;
    steady_time steady_clock() const;

    /// How long a timer of that length takes.
    span true_length(span measured) const;

    /// How long the next piece of work on the disk takes.
    span disk_delay();

    void note(std::string_view what) const;

    timeline& time;
    network& net;
    const std::size_t index;
    const build limits;
    node_settings settings;
    store_session session;

    std::unique_ptr<memory_file_system> files = std::make_unique<memory_file_system>();
    span slowest_disk = limits.disk;
    span disk_stalled_until{};
    span slowest_loop = 50us; ///< Of those that run regions, other than the first.
    std::chrono::milliseconds clock_skew{0};
    bool may_be_removed = false;  ///< Or else only its disk may make the node halt.
    std::optional<error> refusal; ///< Why the node has last failed to start.

private:
    void boot();
    void boot_after(span delay);
    void end_node(std::unique_ptr<memory_file_system> left, bool silently);
    void lose_power();

    std::int64_t drift_; ///< Of the monotonic clock, in thousandths.
    span steady_origin_;
    bool wanted_ = false;
    std::unique_ptr<host> node_;
};

} // namespace troupe::simulation
