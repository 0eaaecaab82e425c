// Holds the catalog, and is the only part of the coordinator that stores or publishes it.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "actors/coordinator/catalog_draft.hpp"
#include "actors/coordinator/catalog_store.hpp"
#include "actors/coordinator/cluster_access.hpp"
#include "actors/coordinator/job.hpp"

namespace troupe {

/// Runs again if the stored catalog turns out to have changed. If it throws `error`, it must not
/// have changed the draft.
using catalog_edit = std::function<void(catalog_draft&)>;

class catalog_keeper {
public:
    catalog_keeper(scheduler& jobs, cluster_access& cluster, catalog_store& store,
                   catalog_ptr stored, std::function<void(const error&)> on_halt);

    /// A reference to its contents is valid until the job next waits.
    const catalog_ptr& current() const {
        return current_;
    }

    bool is_single_node() const {
        return current_->nodes.empty();
    }

    const census& regions() const {
        return regions_;
    }

    void measure(const region_load& load) {
        regions_.measure(load);
    }

    /// Gets what `census::update` gives: at once, and then for each new catalog.
    void watch(std::function<void(const std::vector<region_id>&)> watcher);

    template <class Id>
    Id new_id() {
        return Id{next_id_++};
    }

    /// Durable when it ends. Edits that wait together share one write. If it throws, the edit is
    /// not stored, unless the error says that the outcome is unknown.
    job<> store(catalog_edit edit);

    /// Waits for the nodes to have taken up the current catalog.
    job<> taken_up();

    /// `store`, and then `taken_up`.
    job<> commit(catalog_edit edit);

    /// Has the next write unlist the change, and each after it until one succeeds.
    void abandon(change_id change);

    bool has_abandoned_changes() const {
        return !abandoned_.empty();
    }

    void learn(catalog_ptr stored);

    /// False once it has halted or been deposed.
    bool is_in_office() const {
        return !ended_;
    }

    /// Throws `error` if no change should be planned: `current` may not be what is stored.
    void check_is_current() const;

private:
    struct waiting_edit {
        catalog_edit edit;
        callback<done> reply;
    };

    job<> write_waiting_edits();
    catalog_draft apply(std::vector<waiting_edit>& batch);

    /// These give false if the stored catalog was another, and the edits must be applied anew.
    job<bool> write(const catalog_draft& draft, std::vector<waiting_edit>& batch);
    job<bool> write_to_cluster(catalog_ptr next, std::vector<waiting_edit>& batch);

    job<> write_to_file(catalog_ptr next);
    job<std::optional<error>> compare_and_set(catalog_ptr next);
    job<std::optional<error>> reload();
    void adopt(catalog_ptr next);
    void note_taken_up(std::uint64_t version);

    scheduler& jobs_;
    cluster_access& cluster_;
    catalog_store& store_;
    std::function<void(const error&)> on_halt_;
    std::function<void(const std::vector<region_id>&)> watcher_;

    catalog_ptr stored_;
    catalog_ptr current_; ///< On a single node it alone lists the changes.
    catalog_ptr learned_; ///< Waits for the write under way.
    epoch own_epoch_;
    std::uint64_t next_id_;
    census regions_;
    std::set<change_id> abandoned_;

    std::vector<waiting_edit> waiting_;
    bool writing_ = false;
    std::optional<error> doubt_; ///< While a write has long had an unknown outcome.
    std::optional<error> ended_;

    std::uint64_t taken_up_;
    std::multimap<std::uint64_t, callback<done>> awaiting_nodes_;
    std::shared_ptr<catalog_keeper*> self_ = std::make_shared<catalog_keeper*>(this);
};

} // namespace troupe
