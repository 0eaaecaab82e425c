// Reads the changes of many regions at once, for a subscription or for a node that sends them on.
// Each region has one page at a time, on its way or with the caller, which bounds the memory.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "protocol/model/catalog.hpp"
#include "protocol/model/region_task.hpp"

namespace troupe {

/// The reply may run on any thread.
using task_sender = std::function<void(const region_descriptor&, std::shared_ptr<const region_task>,
                                       callback<task_reply>)>;

/// Used by one thread at a time.
class change_reader {
public:
    struct arrival {
        region_id region{};
        result<change_page> page;
    };

    explicit change_reader(task_sender send);

    /// Starts on the region's rows from that position, passing over changes from before `since`.
    void add(const region_descriptor& region, const feed_position& from, stamp since = {});

    /// What is on its way from it is dropped.
    void remove(region_id region);

    /// Nothing if no region answers in that time. One that has is not asked again until `proceed`,
    /// or after a failure until it is added anew.
    std::optional<arrival> take(std::chrono::milliseconds patience);

    /// Asks for what follows the page that the region gave last.
    void proceed(region_id region);

private:
    struct stream {
        region_descriptor region;
        feed_position position;
        stamp since{};
        std::uint64_t serial = 0;
        bool caught_up = true;
        bool has_large_page = false;
    };

    struct inbox;

    void ask(stream& source);

    task_sender send_;
    std::shared_ptr<inbox> inbox_;
    std::map<region_id, stream> streams_;
    std::uint64_t last_serial_ = 0;
    std::size_t large_pages_ = 0;
};

} // namespace troupe
