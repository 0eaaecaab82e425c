// What makes it safe to send writes again: nonces, and the rule for which may travel together.
#pragma once

#include <cstdint>
#include <deque>
#include <unordered_set>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "protocol/model/request.hpp"
#include "protocol/model/schema.hpp"

namespace troupe::engine {

enum class write_class : std::uint8_t {
    repeatable,  ///< Applying it twice leaves what applying it once does.
    counted,     ///< Needs a nonce.
    conditional, ///< Needs a nonce, and leaves no trace of itself if its condition fails.
};

/// No forwarded write is repeatable: its forwarder may stall, and pass it on after a later write.
write_class classify(const write& change, const table_schema& schema, bool forwarded);

/// Gives out nonces that count up, and knows the lowest that may still be sent.
class nonce_counter {
public:
    nonce_counter();

    nonce issue();

    /// It will not be sent again.
    void settle(std::uint64_t value);

    std::uint64_t settled_below() const {
        return settled_below_;
    }

private:
    std::uint64_t group_;
    std::uint64_t settled_below_ = 1;
    std::deque<bool> settled_; ///< From `settled_below_` on.
};

/// Keeps each row's writes in order across retries: they are in one frame at a time.
///
/// A frame may be applied and then sent again, when its counted writes are skipped and its others
/// are not. So a row's writes share a frame only if they are all repeatable or all counted.
class row_claims {
public:
    /// The rows that one frame holds, by hash; a collision only delays a write.
    using holder = std::vector<std::size_t>;

    /// Offer writes in the order submitted. After a refusal, later writes to the same rows are
    /// refused too, until `start_over`.
    bool try_claim(const write& change, write_class kind, holder& frame);

    void start_over() {
        if (!refused_.empty()) {
            refused_.clear();
        }
    }

    void release(const holder& frame);

private:
    struct claim {
        const holder* frame;
        write_class kind;
    };

    boost::unordered_flat_map<std::size_t, claim> claims_;
    std::unordered_set<std::size_t> refused_;
    std::vector<std::size_t> rows_;
};

} // namespace troupe::engine
