// Runs the parts of a copy or of a comparison side by side, and shows how far they are.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string_view>
#include <vector>

#include "cli/copy/site.hpp"

namespace troupe::copy {

class crew {
public:
    using job = std::function<void(client_pair&)>;

    /// The sites must outlive it.
    crew(const site& from, const site& to, unsigned size) : from_(from), to_(to), clients_(size) {}

    /// Returns when all are done. After a failure or an interruption it starts no more, waits for
    /// the others to stop, and throws. `each_second` runs on the caller's thread.
    void run(std::string_view activity, const std::vector<job>& jobs, const task& each_second);

    /// For jobs, now and then. Throws `error` if they are to stop.
    void count(std::uint64_t rows);

private:
    const site& from_;
    const site& to_;
    std::vector<std::unique_ptr<client_pair>> clients_; ///< Each worker's, once it has had a job.
    std::atomic<std::uint64_t> rows_ = 0;
    std::stop_source stop_;
};

} // namespace troupe::copy
