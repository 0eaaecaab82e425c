// Coroutines, so that a change of many steps reads from top to bottom. There is no thread here:
// jobs move only within the call that brings an event, such as a request or a node's reply.
//
// GCC 12 destroys lambda and aggregate temporaries twice within a `co_await` expression, so such
// arguments are given a name first.
#pragma once

#include <coroutine>
#include <deque>
#include <exception>
#include <list>
#include <optional>
#include <utility>

namespace troupe {

template <class Value>
struct job_value {
    void return_value(Value returned) {
        value.emplace(std::move(returned));
    }

    Value take() {
        return std::move(*value);
    }

    std::optional<Value> value;
};

template <>
struct job_value<void> {
    void return_void() {}
    void take() {}
};

/// Starts when it is awaited, and gives its value or throws its exception there.
template <class Value = void>
class [[nodiscard]] job {
public:
    struct promise_type;
    using handle = std::coroutine_handle<promise_type>;

    struct return_to_caller : std::suspend_always {
        std::coroutine_handle<> await_suspend(handle ended) noexcept {
            return ended.promise().caller;
        }
    };

    struct promise_type : job_value<Value> {
        job get_return_object() {
            return job(handle::from_promise(*this));
        }

        std::suspend_always initial_suspend() {
            return {};
        }

        return_to_caller final_suspend() noexcept {
            return {};
        }

        void unhandled_exception() {
            failure = std::current_exception();
        }

        std::coroutine_handle<> caller = std::noop_coroutine();
        std::exception_ptr failure;
    };

    job(job&& other) noexcept : frame_(std::exchange(other.frame_, nullptr)) {}

    ~job() {
        if (frame_) {
            frame_.destroy();
        }
    }

    bool await_ready() const {
        return false;
    }

    std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) {
        frame_.promise().caller = caller;
        return frame_;
    }

    Value await_resume() {
        if (frame_.promise().failure) {
            std::rethrow_exception(frame_.promise().failure);
        }
        return frame_.promise().take();
    }

private:
    friend class scheduler;

    explicit job(handle frame) : frame_(frame) {}

    handle frame_;
};

/// Owns the outermost jobs and runs one at a time, so that none is ever resumed within another.
class scheduler {
public:
    /// The job must not throw.
    void launch(job<> work);

    void wake(std::coroutine_handle<> waiting);

    /// Destroys the unfinished jobs where they wait. Nothing runs afterwards.
    void abandon();

private:
    using job_list = std::list<std::optional<job<>>>;

    job<> supervise(job<> work, job_list::iterator place);

    job_list running_;
    job_list finished_;
    std::deque<std::coroutine_handle<>> ready_;
    bool busy_ = false;
};

} // namespace troupe
