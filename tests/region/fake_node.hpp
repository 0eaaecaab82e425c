// The regions of one table with no server around them: one thread, a clock that moves only when it
// is told to or when all else waits for it, and files in memory.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors/region/region.hpp"
#include "persistence/segment/segment_store.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe {

struct fake_settings {
    std::size_t cache = 64 << 20;
    std::size_t flush_size = 64 << 20;
    std::size_t memstore_limit = 1 << 30;
    request_limits limits;
};

std::shared_ptr<const table_schema> make_schema(std::vector<family_schema> families,
                                                attribute_map attributes = {});

class fake_node {
public:
    explicit fake_node(std::shared_ptr<const table_schema> schema, fake_settings settings = {});
    ~fake_node();

    /// Filled in when the region answers.
    template <class Value>
    using answer = std::shared_ptr<std::optional<result<Value>>>;

    /// To the region that holds `row`.
    template <class Reply, class Request>
    answer<Reply> send(std::string_view row, Request request) {
        return ask<Reply>(region_holding(row), [&](region& target, callback<Reply> reply) {
            target.execute(std::move(request), std::move(reply));
        });
    }

    /// Lets things happen until there is an answer. Throws it if it is an `error`.
    template <class Value>
    Value await(const answer<Value>& awaited) {
        while (!*awaited) {
            ensure(step(), "a request is answered");
        }
        return std::move(**awaited).value();
    }

    answer<batch_reply> send(operation request);
    outcome execute(operation request);

    stamp now() const;
    void pass_time(std::chrono::microseconds time);
    void set_clock_back(std::chrono::milliseconds time);
    void tick();

    /// Does the next thing that can happen, if there is one.
    bool step();
    /// Starts or ends one flush or compaction, which otherwise wait until nothing else can happen.
    bool step_in_background();
    void settle();

    static answer<node_reply> begin(region& target, const node_request& request);
    node_reply call(region& target, const node_request& request);

    void alter(std::shared_ptr<const table_schema> schema);
    void flush();
    void major_compact();
    /// Replaces the regions by ones that start at these keys, and one before them.
    void divide(const std::vector<std::string>& keys);
    /// Loses what the log has not synced, and all work under way.
    void restart();

    region& region_holding(std::string_view row);
    const region_store& store_holding(std::string_view row);

    std::size_t segment_files() {
        return files_.list("segments").size();
    }

    bool log_syncs = true;

private:
    class host;

    template <class Value, class Call>
    static answer<Value> ask(region& target, Call call) {
        const auto awaited = std::make_shared<std::optional<result<Value>>>();
        call(target, [awaited](result<Value> reply) { *awaited = std::move(reply); });
        target.advance();
        return awaited;
    }

    host& host_holding(std::string_view row);
    void open(const std::vector<region_descriptor>& regions);
    void assign(host& target);
    bool sync_log();

    std::shared_ptr<const table_schema> schema_;
    fake_settings settings_;
    memory_file_system files_;
    std::optional<segment_store> segments_;
    std::unique_ptr<region_resources> resources_;
    std::vector<std::unique_ptr<host>> hosts_;
    region_id last_region_{1};

    std::string synced_log_;
    std::string unsynced_log_;
    std::chrono::microseconds elapsed_{0};
    std::chrono::milliseconds wall_offset_{1'700'000'000'000};
    std::deque<task> ready_;
    std::deque<task> background_;
    std::multimap<std::chrono::microseconds, task> timers_;
};

} // namespace troupe
