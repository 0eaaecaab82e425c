// An event loop as one object sees it: whatever it leaves there keeps it alive. So its owner can
// tell by counting references when nothing will call it again.
#pragma once

#include <chrono>
#include <memory>
#include <utility>

#include "actors/runtime/event_loop.hpp"

namespace troupe {

class holding_loop final : public event_loop {
public:
    explicit holding_loop(event_loop& real) : real_(real) {}

    /// Until it is set, nothing is held.
    std::weak_ptr<const void> held;

    /// Makes a task or a callback hold the object.
    template <class Function>
    Function holding(Function work) const {
        std::shared_ptr<const void> kept = held.lock();
        if (!kept) {
            return work;
        }
        return [kept = std::move(kept), work = std::move(work)]<class... Given>(Given&&... given) {
            work(std::forward<Given>(given)...);
        };
    }

    event_loop& real() const {
        return real_;
    }

    void post(task work) override {
        real_.post(holding(std::move(work)));
    }

    void at_end_of_turn(task work) override {
        real_.at_end_of_turn(holding(std::move(work)));
    }

    void after_io(task work) override {
        real_.after_io(holding(std::move(work)));
    }

    void after(std::chrono::steady_clock::duration delay, task work) override {
        real_.after(delay, holding(std::move(work)));
    }

    void rest_until(std::chrono::steady_clock::time_point next_turn) override {
        real_.rest_until(next_turn);
    }

    bool is_current() const override {
        return real_.is_current();
    }

    std::size_t index() const override {
        return real_.index();
    }

private:
    event_loop& real_;
};

} // namespace troupe
