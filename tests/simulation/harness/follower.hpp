// Reads the table's change feed by fits and starts, through any node, as the faults go on.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "protocol/model/change.hpp"
#include "protocol/model/region_task.hpp"
#include "tests/simulation/harness/workload.hpp"

namespace troupe::simulation {

class follower {
public:
    explicit follower(world& cluster);

    /// Reads to the end. Throws `violation` unless each acknowledged write has come exactly once
    /// and in its row's order, and each row's last change is what the row holds. Only a notice
    /// excuses a gap: of a load, or of changes that gave way on a full disk.
    void finish(const workload& clients);

private:
    struct row_record {
        sequence last{};
        std::vector<std::int64_t> numbers; ///< Zero for a delete.
        bool has_gap = false;              ///< Of which a notice has told.
    };

    void read();
    void mark(const region_descriptor& region);
    void take(const change_page& page);
    void take_notice(const change& notice);

    world& world_;
    timeline& time_;
    feed_position position_;
    std::map<std::string, row_record, std::less<>> rows_;
    bool is_finishing_ = false;
    std::size_t finished_rows_ = 0; ///< Those before this one have no more changes.
};

} // namespace troupe::simulation
