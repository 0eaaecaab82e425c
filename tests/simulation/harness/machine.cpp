#include "tests/simulation/harness/machine.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "tests/simulation/harness/host.hpp"

namespace troupe::simulation {

machine::machine(timeline& events, network& links, store& catalogs, std::size_t number,
                 build chosen)
    : time(events), net(links), index(number), limits(chosen), session(events, catalogs),
      drift_(static_cast<std::int64_t>(events.below(41)) - 20),
      steady_origin_(events.between(1s, 1000s)) {
    settings.cluster = {
        .name = "simulated",
        .self = {.host = "machine", .port_offset = static_cast<std::uint16_t>(index)}};
    // The host sets the other shares of the memory.
    settings.memory = limits.cache;
    settings.log_file_size = limits.log_file;
    settings.max_region_size = limits.region;
}

machine::~machine() = default;

void machine::start() {
    wanted_ = true;
    boot();
}

void machine::boot_after(span delay) {
    time.after(delay, [this] { boot(); });
}

void machine::boot() {
    if (!wanted_ || node_) {
        return;
    }
    result<opened_node> opened = attempt([this] {
        return join_cluster(
            {*files, session, settings, wall_clock(),
             [this] { return time.below(std::numeric_limits<std::uint64_t>::max()); },
             [this](const std::string& warning) { note(warning); }});
    });
    session.take_time_spent();
    if (opened.ok()) {
        note("starts");
        refusal.reset();
        node_ = std::make_unique<host>(*this, std::move(opened).value());
        net.attach(index, *node_);
        return;
    }
    refusal = opened.error();
    note(fmt::format("cannot start: {}", refusal->what()));
    if (files->crashed()) {
        lose_power();
    }
    boot_after(time.between(100ms, 500ms));
}

/// What the node's destructors write never reaches the disk that is left.
void machine::end_node(std::unique_ptr<memory_file_system> left, bool silently) {
    net.detach(index, silently);
    node_.reset();
    files = std::move(left);
}

void machine::kill() {
    note("is killed");
    wanted_ = false;
    end_node(files->after_kill(), false);
}

void machine::lose_power() {
    note("loses power");
    if (node_) {
        node_->tear_log();
    }
    end_node(files->after_power_cut(time.below(16)), true);
    steady_origin_ = time.between(1s, 10s) - time.now();
}

void machine::cut_power() {
    wanted_ = false;
    lose_power();
}

void machine::stop(task then) {
    note("is asked to stop");
    node_->leave([this, then = std::move(then)] {
        note("stops");
        wanted_ = false;
        net.detach(index, false);
        node_.reset();
        then();
    });
}

void machine::halt(const error& cause) {
    note(fmt::format("halts: {}", cause.what()));
    time.pause(node_->events);
    time.after(0us, [this, cause, halted = node_.get()] {
        if (cause.code() != error_code::io_failed && !may_be_removed) {
            throw violation(fmt::format("m{} halted: {}", index, cause.what()));
        }
        if (node_.get() == halted) {
            files->crashed() ? lose_power() : end_node(files->after_kill(), false);
            boot_after(time.between(10ms, 2s));
        }
    });
}

void machine::pause() {
    if (node_) {
        note("is paused");
        time.pause(node_->events);
    }
}

void machine::resume() {
    if (node_) {
        note("resumes");
        time.resume(node_->events);
    }
}

stamp machine::wall_clock() const {
    constexpr std::chrono::milliseconds origin{1'800'000'000'000};
    return stamp{(origin + clock_skew + time.now()) / 1ms};
}

steady_time machine::steady_clock() const {
    const std::chrono::nanoseconds true_time = steady_origin_ + time.now();
    return steady_time(true_time * (1000 + drift_) / 1000);
}

span machine::true_length(span measured) const {
    return (measured * 1000 / (1000 + drift_)) + 1us;
}

span machine::disk_delay() {
    return std::max(0us, disk_stalled_until - time.now()) + time.between(50us, slowest_disk);
}

void machine::note(std::string_view what) const {
    if (time.is_tracing()) {
        time.note(fmt::format("m{}", index), what);
    }
}

} // namespace troupe::simulation
