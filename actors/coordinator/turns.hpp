// Jobs that name the same thing take turns, in the order in which they asked.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "actors/coordinator/job.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

class turns {
    using queue_map = std::map<std::string, std::deque<callback<done>>>;

public:
    /// The turn lasts as long as this does.
    class turn {
    public:
        turn(turns& owner, queue_map::iterator queue) : owner_(&owner), queue_(queue) {}
        turn(turn&& other) noexcept
            : owner_(std::exchange(other.owner_, nullptr)), queue_(other.queue_) {}

        ~turn() {
            end();
        }

        void end();

    private:
        turns* owner_;
        queue_map::iterator queue_;
    };

    explicit turns(scheduler& jobs) : jobs_(jobs) {}

    job<turn> take(std::string name);

private:
    scheduler& jobs_;
    queue_map waiting_; ///< Has a queue for each name whose turn is taken.
};

using turn = turns::turn;

} // namespace troupe
