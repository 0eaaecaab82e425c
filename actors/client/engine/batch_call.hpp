// One caller's operations, from their submission until each has its result.
#pragma once

#include <optional>
#include <vector>

#include "actors/client/engine/context.hpp"

namespace troupe::engine {

class batch_call;

/// One operation's progress. It is in its table's queue or in one frame.
struct batch_item {
    batch_call* call = nullptr;
    operation* request = nullptr;
    std::uint8_t failures = 0;
    bool answered = false;
    bool in_flight = false;
    bool in_doubt = false;  ///< A write that an earlier attempt may have applied.
    bool own_nonce = false; ///< The client gave it its nonce.
    bool alone = false;     ///< It goes in a frame of its own.
};

/// Lives until every item has its answer, although the caller may be told of a timeout before.
class batch_call {
public:
    batch_call(context& shared, std::vector<operation> operations,
               std::function<void(batch_reply)> reply);

    /// `after_expiry` runs when the caller has been told of a timeout.
    void start_deadline(task after_expiry);

    std::vector<batch_item>& items() {
        return items_;
    }

    /// Returns whether that was the last item.
    bool answer(batch_item& item, result<outcome> given);

    /// Why an item has to be sent again. It explains a timeout.
    void note_failure(const error& failure) {
        last_failure_ = failure;
    }

    bool expired() const {
        return expired_;
    }

    clock::time_point started() const {
        return started_;
    }

private:
    void expire();

    context& shared_;
    std::vector<operation> operations_;
    std::vector<batch_item> items_;
    batch_reply results_;
    std::size_t unanswered_;
    std::function<void(batch_reply)> reply_;
    clock::time_point started_ = clock::now();
    deadline_list::handle deadline_;
    task after_expiry_;
    std::optional<error> last_failure_;
    bool expired_ = false;
};

} // namespace troupe::engine
