// Reads one topic as a member of a consumer group. The group's offsets pass only what the caller
// has said is safe.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "actors/kafka/settings.hpp"

namespace troupe::kafka {

struct consumer_options {
    std::string brokers;
    std::string topic;
    std::string group;
    std::string settings_file; ///< Empty for none.
};

/// By partition, the offset of the first record not yet dealt with.
using offset_map = std::map<std::int32_t, std::int64_t>;

using message = owned<rd_kafka_message_t, rd_kafka_message_destroy>;

class consumer {
public:
    /// `settle` is called within `next` before partitions go to another member, and must finish
    /// with their records, so that none of ours is written over one of theirs. Throws `error` if no
    /// broker answers or the topic does not exist.
    consumer(const consumer_options& options, std::function<void()> settle);
    consumer(const consumer&) = delete;
    consumer& operator=(const consumer&) = delete;

    /// Leaves the group.
    ~consumer();

    /// Null if none comes in time. Throws `error` if the topic cannot be read any further.
    message next(int milliseconds);

    /// Whether it has had every record of the partitions that the group has given it.
    bool at_end() const {
        return assigned_ && behind_.empty();
    }

    /// They are committed within a second, and before their partitions go.
    void mark_safe(const offset_map& offsets);

    /// Does so now. Throws `error` if the group does not take them.
    void commit();

private:
    static void on_rebalance(rd_kafka_t* kafka, rd_kafka_resp_err_t event,
                             rd_kafka_topic_partition_list_t* partitions, void* opaque);
    static void on_error(rd_kafka_t* kafka, int code, const char* reason, void* opaque);

    void check_topic();
    void rebalance(bool gained, rd_kafka_topic_partition_list_t& partitions);
    void take_event(const rd_kafka_message_t& event);

    std::string topic_;
    std::function<void()> settle_;
    std::exception_ptr failure_; ///< From a callback, which cannot throw through the library.
    std::string last_complaint_;
    bool assigned_ = false;
    std::set<std::int32_t> behind_;
    handle kafka_;
};

} // namespace troupe::kafka
