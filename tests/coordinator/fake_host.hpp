// A region host whose regions are sets of row keys, and whose calls wait until a test runs them.
#pragma once

#include <map>
#include <random>
#include <set>

#include "actors/coordinator/region_host.hpp"

namespace troupe {

using row_set = std::set<std::string>;

class fake_host final : public region_host {
public:
    /// What outlasts a crash. `logged` rows are acknowledged, but `derive` does not see them.
    struct stored_region {
        row_set flushed;
        row_set logged;
    };

    struct open_region {
        region_descriptor descriptor;
        std::shared_ptr<const table_schema> schema;
        bool sealed = false;
    };

    void open(region_descriptor region, std::shared_ptr<const table_schema> schema,
              callback<done> reply) override;
    void flush(region_id region, callback<done> reply) override;
    void seal(region_id region, callback<done> reply) override;
    void close(region_id region, callback<done> reply) override;
    void compact(region_id region, bool major, std::optional<family_id> family,
                 callback<done> reply) override;
    void middle_key(region_id region, callback<std::optional<std::string>> reply) override;
    void derive(std::vector<derivation> derivations, callback<done> reply) override;
    void discard(std::vector<region_id> regions, callback<done> reply) override;
    void status(callback<node_status> reply) override;
    void publish(catalog_ptr catalog) override;
    void run_blocking(std::function<void()> work, callback<done> reply) override;

    /// Runs one waiting call, chosen at random, or fails it. False if none can run.
    bool step(bool fail = false);

    /// Calls of this kind, such as "compact", wait until `resume`.
    void stall(std::string kind);
    void resume();

    /// Drops the waiting calls and the open regions.
    void crash();

    std::map<region_id, stored_region> stored;
    std::map<region_id, open_region> opened;
    catalog_ptr published;
    std::vector<std::string> history; ///< The kind of each call, as it ran.
    std::vector<std::pair<region_id, std::optional<family_id>>> compacted;
    std::size_t most_waiting = 0;
    std::mt19937 random;

private:
    struct call {
        std::string kind;
        std::function<void(bool fail)> run;
    };

    template <class Value>
    void queue(std::string kind, callback<Value> reply, std::function<Value()> work);
    void queue_done(std::string kind, callback<done> reply, std::function<void()> work);

    open_region& serving(region_id region);
    void flush_now(region_id region);

    std::vector<call> waiting_;
    std::vector<call> stalled_;
    std::string stalled_kind_;
};

} // namespace troupe
