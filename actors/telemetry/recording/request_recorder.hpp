// Counts and times the requests that one loop hands to regions. It works a batch at a time, takes
// no lock, and allocates only for the keys that it samples. Used on that loop alone.
//
// A get that comes alone is so cheap that following it to its reply would add over 2%. While many
// come and all is well, only one in four is followed; the others count with the last one's time.
#pragma once

#include <chrono>
#include <deque>
#include <limits>
#include <tuple>
#include <vector>

#include "actors/telemetry/recording/key_sampler.hpp"
#include "actors/telemetry/recording/operation_tally.hpp"
#include "protocol/model/request.hpp"

namespace troupe::telemetry {

struct slow_request {
    stamp ended{};
    std::uint64_t microseconds = 0;
    operation_kind kind{}; ///< Of its first operation.
    std::uint64_t operations = 0;
    region_id region{};
    std::string table; ///< Filled in later, from the catalog.
    std::string row;   ///< The start of its first row key.
    std::string client;
    std::string failure;
};

struct recorded_requests {
    operation_tallies operations;
    key_samples keys;
    std::vector<slow_request> slowest;
    std::uint64_t slow = 0;
};

class request_recorder {
public:
    /// Of the slow requests between two calls of `take`.
    static constexpr std::size_t slowest_kept = 4;
    static constexpr std::size_t slow_row_size = 64;

    /// Between two calls of `take`, if no request has lately failed or been slow.
    static constexpr std::int64_t lone_gets_always_followed = 256;

    explicit request_recorder(std::uint32_t seed) : sampler_(seed) {}

    request_recorder(const request_recorder&) = delete;
    request_recorder& operator=(const request_recorder&) = delete;

    void calibrate(double microseconds_per_cycle, std::chrono::microseconds slow_threshold);

    // Each replaces `reply` with a callback that also records. The recorder must outlive its call.
    void watch(const batch_request& request, callback<batch_reply>& reply);
    void watch(const scan_request& request, callback<scan_page>& reply);
    void watch(const aggregate_request& request, callback<aggregate_totals>& reply);

    /// What has been answered since the last call.
    recorded_requests take();

private:
    /// Neighbouring operations of one kind.
    struct run {
        operation_kind kind{};
        std::uint32_t count = 0;
    };

    struct request_notes {
        std::int64_t started = 0;
        region_id region{};
        principal_ptr principal;
        run first;
        std::vector<run> later; ///< Empty while idle.
        std::size_t row_size = 0;
        std::array<char, slow_row_size> row{};
    };

    /// A request under way. The callback that points to it needs no allocation.
    template <class Reply>
    struct flight : request_notes {
        callback<Reply> reply;
        flight* next_idle = nullptr;
    };

    template <class Reply>
    struct flights {
        std::deque<flight<Reply>> all;
        flight<Reply>* idle = nullptr;
    };

    template <class Reply, class Request>
    flight<Reply>& depart(const Request& request, std::string_view row, callback<Reply>& reply);

    template <class Reply>
    void arrive(flight<Reply>& under_way, result<Reply>&& outcome);

    bool spares_lone_get();
    void follow(const batch_request& request, callback<batch_reply>& reply);
    static void note_runs(request_notes& notes, const std::vector<operation>& operations);
    void sample(const batch_request& request);

    template <class Reply>
    void count_in_full(request_notes& notes, std::uint64_t microseconds,
                       const result<Reply>& outcome);

    void note_slow(const request_notes& notes, std::uint64_t microseconds, const error* failure);

    double microseconds_per_cycle_ = 0;
    std::uint64_t slow_threshold_ = std::numeric_limits<std::uint64_t>::max();
    std::int64_t lone_gets_to_follow_ = lone_gets_always_followed;
    std::uint64_t last_lone_get_ = 0; ///< In microseconds.
    bool troubled_ = false;
    key_sampler sampler_;
    recorded_requests recorded_;
    std::tuple<flights<batch_reply>, flights<scan_page>, flights<aggregate_totals>> flights_;
};

} // namespace troupe::telemetry
