#include "actors/client/engine/blocked_caller.hpp"

#include <array>
#include <climits>
#include <cstdint>
#include <memory>
#include <utility>

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace troupe::engine {

namespace {

/// One system call wakes any of the 32 threads that sleep on a word. Past these, threads share a
/// seat, and some wake for nothing.
constexpr std::size_t word_count = 64;
constexpr std::uint32_t seats_on_a_word = 32;

std::array<std::atomic<std::uint32_t>, word_count> words;

struct seat {
    std::size_t word;
    std::uint32_t bit;
};

seat own_seat() {
    static std::atomic<std::uint32_t> threads = 0;
    thread_local const std::uint32_t number = threads++;
    return {(number / seats_on_a_word) % word_count, 1U << (number % seats_on_a_word)};
}

void wake(std::size_t word, std::uint32_t bits) {
    ++words.at(word);
    syscall(SYS_futex, &words.at(word), FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, nullptr, nullptr, bits);
}

void wake_at_end_of_turn(event_loop& loop, seat sleeper) {
    thread_local std::array<std::uint32_t, word_count> due{};
    if (due.at(sleeper.word) == 0) {
        loop.at_end_of_turn([word = sleeper.word] { wake(word, std::exchange(due.at(word), 0)); });
    }
    due.at(sleeper.word) |= sleeper.bit;
}

} // namespace

class blocked_caller::answerer {
public:
    answerer(blocked_caller& caller, event_loop& loop) : caller_(&caller), loop_(loop) {}
    answerer(const answerer&) = delete;
    answerer& operator=(const answerer&) = delete;

    ~answerer() {
        if (caller_ != nullptr) {
            caller_->is_over_ = true;
            wake(seat_.word, seat_.bit);
        }
    }

    void answer(batch_reply results) {
        caller_->answer_ = std::move(results);
        std::exchange(caller_, nullptr)->is_over_ = true;
        wake_at_end_of_turn(loop_, seat_);
    }

private:
    blocked_caller* caller_; ///< Null once it is free to go.
    event_loop& loop_;
    seat seat_ = own_seat();
};

std::function<void(batch_reply)> blocked_caller::callback(event_loop& loop) {
    return [once = std::make_shared<answerer>(*this, loop)](batch_reply results) {
        once->answer(std::move(results));
    };
}

std::optional<batch_reply> blocked_caller::wait() {
    const seat own = own_seat();
    std::atomic<std::uint32_t>& word = words.at(own.word);
    for (std::uint32_t seen = word; !is_over_; seen = word) {
        syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, seen, nullptr, nullptr, own.bit);
    }
    return std::move(answer_);
}

} // namespace troupe::engine
