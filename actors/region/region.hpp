// A region as a state machine: events come in as calls, and effects go out through its environment.
// It has no thread, socket or clock of its own, so a test can drive it without a server.
#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "actors/region/batch_path.hpp"
#include "actors/region/compactor.hpp"
#include "actors/region/flusher.hpp"
#include "actors/region/scan_path.hpp"

namespace troupe {

/// Call `advance` after each event. What `seal` and the others promise is in `region_host`.
class region {
public:
    region(std::shared_ptr<region_store> store, region_environment& environment);
    region(const region&) = delete;
    region& operator=(const region&) = delete;
    ~region();

    /// Opens the segments. If one is damaged it still succeeds, and each request gets that error.
    void start(callback<done> reply);

    template <class Request, class Reply>
    void execute(Request request, callback<Reply> reply) {
        if (phase_ == phase::serving && !fault_) {
            path_for(request).execute(std::move(request), std::move(reply));
        } else if (phase_ == phase::serving || phase_ == phase::closing) {
            reply(*fault_);
        } else {
            held_.emplace_back([this, request = std::move(request), reply]() mutable {
                execute(std::move(request), std::move(reply));
            });
        }
    }

    void logged(sequence synced);
    void reopen(troupe::epoch epoch, std::shared_ptr<const table_schema> schema);
    void flush(callback<done> reply);
    void compact(bool major, std::optional<family_id> family, callback<done> reply);
    void seal(callback<done> reply);

    /// Once it has answered, it has no work under way and may be destroyed.
    void close(callback<done> reply);

    std::optional<std::string> middle_key() const;

    /// Every `tick_period`.
    void tick();
    static constexpr std::chrono::milliseconds tick_period{500};

    void advance();

private:
    enum class phase : std::uint8_t { starting, serving, sealed, closing };

    batch_path& path_for(const batch_request& /*request*/) {
        return batches_;
    }

    template <class Request>
    scan_path& path_for(const Request& /*request*/) {
        return scans_;
    }

    void enter(phase next);
    void warm_cache();

    std::shared_ptr<region_store> store_;
    region_environment& environment_;
    batch_path batches_;
    scan_path scans_;
    flusher flusher_;
    compactor compactor_;

    phase phase_ = phase::starting;
    std::optional<error> fault_;
    std::vector<task> held_;
    callback<done> sealing_; ///< Set while the last writes drain.
    callback<done> closing_;
    std::stop_source stop_warming_;

    sequence applied_at_tick_{};
    int quiet_ticks_ = 0;
};

} // namespace troupe
