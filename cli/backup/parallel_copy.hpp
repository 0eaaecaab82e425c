// Jobs that move bytes on several threads, at a limited rate, with progress on the terminal.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <stop_token>

#include "cli/backup/command.hpp"
#include "persistence/files/file_system.hpp"

namespace troupe::backup {

class parallel_copy {
public:
    parallel_copy(const archive_options& options, std::uint64_t total_bytes)
        : jobs_(options.jobs), max_rate_(options.max_rate), total_(total_bytes) {}

    /// Calls `job` with each number below `count`. The first failure, or an interruption, stops the
    /// others and is thrown.
    void run(std::size_t count, const std::function<void(std::size_t)>& job);

    /// For a job: waits until it may move that many bytes more. Throws `error` if it is to stop.
    void admit(std::uint64_t bytes);

    /// What the rate lets each job move in a few seconds. A region gives up a load that waits long.
    std::size_t largest_step() const;

    std::stop_token stop_token() const {
        return stop_.get_token();
    }

private:
    using clock = std::chrono::steady_clock;

    unsigned jobs_;
    double max_rate_;
    std::uint64_t total_;
    clock::time_point started_ = clock::now();
    std::atomic<std::uint64_t> admitted_ = 0;
    std::stop_source stop_;
};

/// A file whose reads are admitted by a copy. Both must outlive it.
class metered_file final : public readable_file {
public:
    metered_file(const readable_file& source, parallel_copy& copy) : source_(source), copy_(copy) {}

    std::uint64_t size() const override {
        return source_.size();
    }

    void read(std::uint64_t offset, std::span<char> into) const override {
        copy_.admit(into.size());
        source_.read(offset, into);
    }

private:
    const readable_file& source_;
    parallel_copy& copy_;
};

} // namespace troupe::backup
