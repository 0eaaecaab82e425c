// A region's data: its view of memstores and segments, and how far its history has come. Live
// writes and the replay of the log change it in the same way.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "actors/region/dead_row_tally.hpp"
#include "actors/region/environment.hpp"
#include "actors/region/nonce_table.hpp"
#include "actors/region/region_history.hpp"
#include "actors/region/staged_load.hpp"
#include "actors/region/stamp_clock.hpp"
#include "persistence/compaction/retention.hpp"
#include "persistence/feed/change_store.hpp"
#include "persistence/read/reader.hpp"
#include "protocol/model/catalog.hpp"

namespace troupe {

/// Throws `error` unless the key is one that a region with this range can hold.
void check_row_within(const key_range& range, std::string_view row);

/// For opening a staged segment, whose family may have been dropped.
family_settings settings_of(const store_view& view, family_id family);

class region_store {
public:
    /// Starts from what the manifest holds, without its segments, which are slow to open.
    region_store(region_descriptor region, std::shared_ptr<const table_schema> schema,
                 region_resources& resources);

    /// Forgets all but what the manifest holds, and the segments too.
    void start_anew();

    /// Takes the entries of the node's log in order. In a cluster, it applies only those that a
    /// later one shows to have committed.
    void replay(const log_entry& entry);

    /// The entry that would follow the last, with no body.
    log_entry next_entry(log_entry_kind kind) const;

    /// Adds the entry to the history and the log. It is applied when it commits.
    void append(const log_entry& entry, region_environment& environment);

    /// On a primary that has applied its whole history: appends the entry and applies it at once.
    void write(const log_entry& entry, region_environment& environment);

    /// The entries through this one are durable wherever they must be.
    void commit_through(sequence durable);

    /// Hides what is applied and not committed, which stays in the history. False if there is none.
    bool roll_back();

    /// Notes damage that a read has met, and returns the error to answer with.
    error note_failure(const error& failure);

    bool in_cluster() const {
        return !descriptor.replicas.empty();
    }

    bool is_replicated() const {
        return descriptor.replicas.size() > 1;
    }

    bool is_primary() const {
        return descriptor.primary() == resources.self;
    }

    bool whole() const {
        return !incomplete && !damage;
    }

    /// Such as "the region of table 't' that starts at 'a'".
    std::string name() const;

    /// Returns whether it dropped a family.
    bool set_schema(std::shared_ptr<const table_schema> schema);

    /// Replaces the view by a copy in which `change` has been called on each family.
    void change_view(const std::function<void(family_view&)>& change);

    /// For a rewrite of cells that are newer than the family's first `older` segments.
    retention_terms terms_for(const family_view& family, std::size_t older, stamp now) const;

    /// Adds a memstore to the family, and so freezes the one before.
    void start_memstore(family_view& family) const;

    /// Reads a row without waiting. If that takes blocks which are neither cached nor in `fetched`,
    /// returns them; the sink's contents are then void. Throws `error`.
    std::optional<block_order> read_row(const sought_row& row, const query& asked, read_point at,
                                        fetched_blocks* fetched, row_sink& sink);

    void check_row(std::string_view row) const {
        check_row_within(descriptor.range, row);
    }

    // These throw the `error` that a write is refused with.
    void check_not_read_only() const;
    void check_log_has_room() const;

    /// Whether the entry names a load that is not staged here. Such an entry must not be taken.
    bool lacks_load_of(const log_entry& entry) const;

    /// Adds an applied load's segments to the view.
    void show(const staged_load& applied_load);

    /// Such a load's segments are in the view, but take part in nothing else until the next flush.
    bool has_unflushed_load() const;

    const store_view_ptr& view() const {
        return view_;
    }

    const table_schema& schema() const {
        return *view_->schema;
    }

    region_descriptor descriptor;
    region_resources& resources;
    const std::shared_ptr<region_gauges> gauges = std::make_shared<region_gauges>();
    sequence flushed{};
    sequence applied{};
    sequence committed{};
    region_history history;
    bool incomplete = false; ///< As in its holding.
    std::optional<error> damage;
    stamp_clock clock;
    nonce_table nonces;
    dead_row_tally dead_rows;
    staged_loads loads;
    change_store feed{resources.memstore_bytes};

private:
    void apply(const log_entry& entry);
    void apply_through(sequence last);
    void add_purges(const purge_list& added);
    void set_view(store_view next);
    void measure_memstores();

    store_view_ptr view_;
    std::deque<sequence> unsynced_;      ///< The applied writes whose commit waits for the disks.
    std::unique_ptr<reader> row_reader_; ///< Made when first needed, for each view.
};

} // namespace troupe
