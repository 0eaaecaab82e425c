#include "actors/client/engine/batch_call.hpp"

namespace troupe::engine {

batch_call::batch_call(context& shared, std::vector<operation> operations,
                       std::function<void(batch_reply)> reply)
    : shared_(shared), operations_(std::move(operations)), results_(operations_.size()),
      unanswered_(operations_.size()), reply_(std::move(reply)) {
    items_.reserve(operations_.size());
    for (operation& request : operations_) {
        items_.push_back({.call = this, .request = &request});
    }
}

void batch_call::start_deadline(task after_expiry) {
    after_expiry_ = std::move(after_expiry);
    deadline_ = shared_.deadlines.start([this] { expire(); });
}

bool batch_call::answer(batch_item& item, result<outcome> given) {
    item.answered = true;
    --unanswered_;
    if (!expired_) {
        if (!given.ok() && item.in_doubt && given.error().remedy() != remedy::outcome_unknown) {
            given = error(error_code::connection_lost,
                          std::string("the write may have been applied, and its retry failed: ") +
                              given.error().what());
        }
        results_[&item - items_.data()] = std::move(given);
        if (unanswered_ == 0) {
            shared_.deadlines.cancel(deadline_);
            reply_(std::move(results_));
        }
    }
    return unanswered_ == 0;
}

void batch_call::expire() {
    expired_ = true;
    const error unknown = shared_.timed_out(last_failure_);
    for (const batch_item& item : items_) {
        if (!item.answered) {
            const bool refused = last_failure_ && !item.in_flight && !item.in_doubt;
            results_[&item - items_.data()] = refused ? *last_failure_ : unknown;
        }
    }
    reply_(std::move(results_));
    after_expiry_();
}

} // namespace troupe::engine
