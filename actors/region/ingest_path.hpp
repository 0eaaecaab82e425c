// Takes loads on a region's primary. A load's pieces become segments, which are staged here and
// then on the backups. One log entry makes them the region's, and commits as a write does.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "actors/region/region_store.hpp"
#include "protocol/model/region_task.hpp"

namespace troupe {

class load_writer;

class ingest_path {
public:
    ingest_path(region_store& store, region_environment& environment)
        : store_(store), environment_(environment) {}

    void execute(const tasks::ingest& piece, callback<ingest_reply> reply);

    // From a backup.
    void take(node_id from, const peer::load_taken& news);
    void serve(node_id to, const peer::fetch& wanted);

    /// While the region may be written to: logs the loads that all of these backups have.
    void log_staged(const std::vector<node_id>& backups);

    /// Answers the loads that have committed.
    void advance();

    void tick();

    /// Ends every load: with `reason`, or with `connection_lost` if it has been logged.
    void abandon(const error& reason);

    bool has_loads() const {
        return !loads_.empty();
    }

    bool idle() const {
        return on_disk_ == 0;
    }

private:
    struct load {
        std::shared_ptr<load_writer> writer;
        std::uint64_t pieces = 0;
        callback<ingest_reply> reply; ///< Of the piece that is being served.
        bool is_writing = false;
        steady_time last_progress;

        std::string outline; ///< Once it is staged here.
        std::set<node_id> taken_by;
        sequence entry{};
    };

    void check_writable() const;
    load_id begin();
    void write(load_id id, const tasks::ingest& piece);
    void written(load_id id, const loaded_segments& staged, bool commits);
    void offer(const load& staged);
    void log(load& staged);
    void end(load_id id, const result<ingest_reply>& outcome);
    void discard(std::shared_ptr<load_writer> writer);

    region_store& store_;
    region_environment& environment_;
    std::map<load_id, load> loads_;
    int on_disk_ = 0;
};

} // namespace troupe
