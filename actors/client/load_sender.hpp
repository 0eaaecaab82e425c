// Cuts sorted cells into the pieces of one load, and sends each while the next is being filled.
// Its calls block, and throw the region's `error`: `region_not_serving` if it has lost the load.
#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <stop_token>
#include <string>
#include <string_view>

#include "protocol/model/region_task.hpp"

namespace troupe {

class load_sender {
public:
    /// Passes a task to the region's primary. The reply may run on any thread.
    using channel = std::function<void(std::shared_ptr<const region_task>, callback<task_reply>)>;

    /// Begins the load, and so fails at once if the region would take none. After `stop`, calls
    /// throw rather than wait.
    explicit load_sender(channel send, std::stop_token stop = {});
    load_sender(const load_sender&) = delete;
    load_sender& operator=(const load_sender&) = delete;

    /// Abandons the load, unless it has been committed.
    ~load_sender();

    /// Cells come in stored order, until their family changes or `end_run` is called.
    void add(std::string_view row, const cell& added);

    /// The cells that follow may sort before those so far.
    void end_run();

    void commit();

private:
    void send(ingest_step step);
    void await_reply();

    channel send_;
    std::stop_token stop_;
    load_id load_{};
    std::uint64_t pieces_ = 0;
    std::future<result<ingest_reply>> reply_;

    row_list rows_;
    std::string family_;
    std::string row_; ///< Empty unless one is being filled.
};

} // namespace troupe
