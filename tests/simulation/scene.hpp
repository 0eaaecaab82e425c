// For directed scenarios: three machines at rest, and one region, of which row `r` holds 1.
// `coordinator` and `backup` have its backups.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "tests/simulation/harness/world.hpp"

namespace troupe::simulation {

struct scene : world {
    /// Empty until the answer has come.
    using pending = std::shared_ptr<std::optional<result<outcome>>>;

    explicit scene(std::size_t copies = 3);

    /// To that machine alone, which does not pass it on.
    pending send(const machine& to, operation asked);
    result<outcome> call(const machine& to, operation asked);

    /// To whichever machine leads, again and again until it works.
    outcome insist(const operation& asked);

    /// Nothing if the machine refuses.
    std::optional<std::int64_t> read_on(const machine& from);
    std::int64_t read();
    void put(std::int64_t number);

    /// Throws `violation` if it does not come true within seconds.
    void await(const std::function<bool()>& condition);

    const region_descriptor& region() const {
        return table().regions.front();
    }

    machine& leader() {
        return machine_of(region().primary());
    }

    /// As the store has it.
    bool is_in_sync(const machine& place);

    /// From the other machines, both ways, and from the store.
    void isolate(machine& place);
    void rejoin(machine& place);

    machine& coordinator;
    machine& primary;
    machine& backup;

private:
    machine& found_with(std::size_t copies);
};

inline bool is_acknowledged(const scene::pending& answer) {
    return *answer && (*answer)->ok();
}

} // namespace troupe::simulation
