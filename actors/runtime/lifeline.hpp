// For an object that may go before the replies and timers that it has asked for.
#pragma once

#include <memory>
#include <utility>

namespace troupe {

/// Guarded functions must run on the thread that destroys or cuts it.
class lifeline {
public:
    lifeline() = default;
    lifeline(const lifeline&) = delete;
    lifeline& operator=(const lifeline&) = delete;

    /// The result does nothing once the lifeline has been cut or destroyed.
    template <class Function>
    auto guard(Function function) const {
        return [alive = std::weak_ptr(token_),
                function = std::move(function)]<class... Given>(Given&&... given) mutable {
            if (!alive.expired()) {
                function(std::forward<Given>(given)...);
            }
        };
    }

    void cut() {
        token_ = std::make_shared<bool>();
    }

private:
    std::shared_ptr<bool> token_ = std::make_shared<bool>();
};

} // namespace troupe
