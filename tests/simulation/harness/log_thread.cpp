#include "tests/simulation/harness/log_thread.hpp"

#include <algorithm>
#include <array>
#include <iterator>

namespace troupe::simulation {

namespace {

constexpr span trim_period = 100ms;

} // namespace

log_thread::log_thread(machine& place, timeline::party& events, node_storage& storage,
                       std::function<void(region_id)> flush)
    : machine_(place), events_(events), storage_(storage), flush_(std::move(flush)) {
    after(trim_period, &log_thread::trim);
}

void log_thread::after(span delay, void (log_thread::*step)()) {
    const auto take_step = [this, step] {
        try {
            (this->*step)();
        } catch (const error& failure) {
            machine_.halt(failure);
        }
    };
    machine_.time.after(delay, take_step, &events_);
}

void log_thread::append(const log_entry& entry, task when_durable) {
    encode(entry, waiting_.entries);
    waiting_.when_durable.push_back(std::move(when_durable));
    if (!storage_.resources.log_is_full) {
        begin_write();
    }
}

void log_thread::begin_write() {
    if (writing_ || (waiting_.entries.empty() && taken_.entries.empty())) {
        return;
    }
    taken_.entries += waiting_.entries;
    std::ranges::move(waiting_.when_durable, std::back_inserter(taken_.when_durable));
    waiting_.entries.clear();
    waiting_.when_durable.clear();
    writing_ = true;
    busy_since_ = machine_.time.now();
    after(machine_.disk_delay(), &log_thread::finish_write);
}

/// False if the disk is full.
bool log_thread::write() {
    return if_space_allows(
        [this] { storage_.log->append(std::array{std::string_view(taken_.entries)}); });
}

void log_thread::finish_write() {
    writing_ = false;
    storage_.resources.log_is_full = !write();
    if (!storage_.resources.log_is_full) {
        for (const task& work : taken_.when_durable) {
            work();
        }
        taken_.entries.clear();
        taken_.when_durable.clear();
        begin_write();
    }
}

void log_thread::tear() {
    if (writing_) {
        machine_.files->crash_after(machine_.time.below(3));
        attempt([this] { return write(); });
    }
}

void log_thread::trim() {
    after(trim_period, &log_thread::trim);
    if (writing_) {
        return;
    }
    storage_.log->release([this](region_id region) { return storage_.flushed(region); });
    std::ranges::for_each(storage_.log->regions_beyond(2 * machine_.limits.log_file), flush_);
    if (const span idle = machine_.time.now() - busy_since_; idle > 1s) {
        storage_.log->settle();
    }
    begin_write();
}

} // namespace troupe::simulation
