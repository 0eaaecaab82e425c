// Serves a region's gets and writes. A write is applied at once and answered when committed. One
// that cannot go yet waits, and the later writes of its row wait behind it.
#pragma once

#include <chrono>
#include <deque>
#include <list>
#include <memory>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "actors/region/write_planner.hpp"
#include "actors/runtime/lifeline.hpp"

namespace troupe {

class batch_path {
public:
    batch_path(region_store& store, region_environment& environment)
        : store_(store), environment_(environment), planner_(store) {}

    void execute(batch_request request, callback<batch_reply> reply);

    /// Answers the batches whose writes have committed.
    void advance();

    /// Ends every batch: with `reason`, or with `connection_lost` if it may have written.
    void abandon(const error& reason);

    /// Whether every batch has been answered.
    bool idle() const {
        return unfinished_.empty() && uncommitted_.empty() && postponed_.empty();
    }

private:
    static constexpr std::chrono::microseconds retry_period{250};

    struct batch {
        std::vector<operation> operations;
        batch_reply results;
        callback<batch_reply> reply;
        stamp arrived{};
        std::size_t waiting = 0;    ///< Operations without a result.
        sequence must_commit{};     ///< What its writes have read or written.
        std::size_t bytes_read = 0; ///< By its gets.
        bool has_written = false;
        std::list<batch>::iterator place; ///< Among the unfinished.
    };

    /// An operation that could not be served as it arrived.
    struct delayed {
        batch* owner = nullptr; ///< Null once it has its result.
        std::size_t index = 0;
        fetched_blocks fetched;
        bool queued = false;
        bool fetching = false;
        bool failed = false;
    };

    using delayed_ptr = std::shared_ptr<delayed>;

    /// What keeps an operation from being served: blocks to fetch, or else only time.
    using obstacle = std::optional<block_order>;

    void run(batch_request request, callback<batch_reply> reply);
    void count_read(std::size_t bytes);
    void run_postponed();
    bool is_behind_others(const operation& next) const;
    obstacle try_get(batch& owner, std::size_t index, const sought_row& row,
                     fetched_blocks* fetched);
    obstacle try_write(batch& owner, std::size_t index, fetched_blocks* fetched);
    obstacle attempt(batch& owner, std::size_t index, const sought_row& row,
                     fetched_blocks* fetched);
    void apply(const write& asked);
    bool is_throttled() const;

    void delay(const delayed_ptr& operation, block_order order);
    void start_fetches();
    void queue_write(const delayed_ptr& operation);
    void fetch_ended(const delayed_ptr& operation, const result<done>& outcome);
    void retry_writes_after(std::chrono::microseconds delay);
    void retry_writes();
    void retry(const delayed_ptr& operation);
    void finish(batch&& finished);

    region_store& store_;
    region_environment& environment_;
    write_planner planner_;
    stamp now_{};

    std::list<batch> unfinished_; ///< Those with an operation that has to wait.
    std::deque<batch> uncommitted_;

    /// Batches of gets that wait for the loop's next turn.
    std::deque<std::pair<batch_request, callback<batch_reply>>> postponed_;
    std::size_t read_at_a_stretch_ = 0; ///< Bytes, since gets last had to wait.

    std::list<std::pair<delayed_ptr, block_order>> unfetched_;
    std::size_t fetches_ = 0; ///< Under way.

    std::chrono::microseconds rest_ = retry_period; ///< Between rounds over the queued writes.
    std::vector<delayed_ptr> queued_writes_;
    absl::flat_hash_set<std::uint64_t> queued_rows_; ///< By hash; a collision only delays a write.
    bool retry_is_due_ = false;
    std::int64_t write_allowance_ = 0; ///< Bytes, while writes are being slowed.
    lifeline waits_;
};

} // namespace troupe
