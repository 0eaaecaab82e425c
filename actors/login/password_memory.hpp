// Remembers how passwords fared, so that HTTP's repeated requests cost no slow hash, and bounds how
// fast anyone can guess. It has no clock or lock.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

namespace troupe {

struct password_attempt {
    std::string host; ///< The client's.
    std::string user;
    std::string fingerprint; ///< Of all the rest and the password, salted.
    std::string password_id; ///< Changes whenever the user's password does.
};

class password_memory {
public:
    using time_point = std::chrono::steady_clock::time_point;

    /// A host may try so many new passwords at once, and then one in each interval.
    static constexpr int free_tries = 20;
    static constexpr std::chrono::seconds try_interval{1};

    enum class verdict : std::uint8_t {
        right,
        wrong,
        too_many,
        unknown, ///< It has been counted as a guess. Hash it, and then call `learn`.
    };

    /// A host's guesses at other names do not shut out a user who has logged in from there, and
    /// neither does a client that repeats an old password. Without `may_hash`, nothing is
    /// `unknown`.
    verdict recall(const password_attempt& tried, time_point now, bool may_hash = true);

    void learn(const password_attempt& tried, bool is_right);

private:
    class allowance {
    public:
        bool is_spent(time_point now) const {
            return whole_at_ > now + ((free_tries - 1) * try_interval);
        }

        bool is_whole(time_point now) const {
            return whole_at_ <= now;
        }

        void spend(time_point now) {
            whole_at_ = std::max(whole_at_, now) + try_interval;
        }

        void refund() {
            whole_at_ -= try_interval;
        }

    private:
        time_point whole_at_;
    };

    struct last_success {
        std::string fingerprint;
        std::string password_id;
        /// A miss here is a guess too, and far quicker than a hash.
        allowance guesses{};
    };

    std::map<std::pair<std::string, std::string>, last_success> successes_; ///< By host and user.
    std::set<std::string> failures_;                                        ///< By fingerprint.
    std::map<std::string, allowance> hosts_;
};

} // namespace troupe
