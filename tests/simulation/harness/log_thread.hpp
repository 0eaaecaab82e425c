// What `log_writer` does on its thread, as events: one real commit log, written in groups.
#pragma once

#include <string>
#include <vector>

#include "actors/cluster/node_storage.hpp"
#include "tests/simulation/harness/machine.hpp"

namespace troupe::simulation {

class log_thread {
public:
    log_thread(machine& place, timeline::party& events, node_storage& storage,
               std::function<void(region_id)> flush);

    void append(const log_entry& entry, task when_durable);

    span busy_for() const {
        return writing_ ? machine_.time.now() - busy_since_ : 0us;
    }

    /// The power fails within the write that is under way.
    void tear();

private:
    struct group {
        std::string entries;
        std::vector<task> when_durable;
    };

    void begin_write();
    void finish_write();
    bool write();
    void trim();
    void after(span delay, void (log_thread::*step)());

    machine& machine_;
    timeline::party& events_;
    node_storage& storage_;
    std::function<void(region_id)> flush_;

    group waiting_;
    group taken_;
    bool writing_ = false;
    span busy_since_{};
};

} // namespace troupe::simulation
