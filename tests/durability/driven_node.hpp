// A node in this process, with blocking calls that end if it halts.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "actors/node/node.hpp"

namespace troupe {

/// Calls throw the `error` that they are answered with, or that the node halted with.
class driven_node {
public:
    /// With tiny memstores and log files, so that a few writes keep every thread busy.
    explicit driven_node(file_system& files);

    admin_reply administer(const admin_request& request);
    outcome execute(const std::string& table, const write& request);
    void scan(const std::string& table, const std::function<void(const row_view&)>& visit);
    catalog_ptr catalog();

    bool halted();

    /// Called every millisecond that a call goes unanswered.
    std::function<void()> while_waiting = [] {};

private:
    template <class Reply>
    Reply await(const std::function<void(service&, callback<Reply>)>& send);

    table_entry_ptr locate(const std::string& table);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<error> halt_;
    node node_;
};

} // namespace troupe
