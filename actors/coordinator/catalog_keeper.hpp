// Holds the catalog twice: as it is stored, and as clients see it. A table's change is stored
// first, and shown once its regions serve.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "actors/coordinator/catalog_store.hpp"
#include "actors/coordinator/job.hpp"
#include "actors/coordinator/region_host.hpp"

namespace troupe {

/// Gets the newest catalog. If it throws `error`, it must not have changed it.
using catalog_edit = std::function<void(catalog&)>;

struct region_place {
    table_entry_ptr table;
    std::size_t index = 0;

    const region_descriptor& region() const {
        return table->regions[index];
    }
};

class catalog_keeper {
public:
    catalog_keeper(scheduler& jobs, region_host& host, catalog_store& store, stored_catalog loaded,
                   std::function<void(const error&)> on_halt);

    /// Valid until the job next waits.
    const catalog& stored() const {
        return *stored_;
    }

    const catalog_ptr& published() const {
        return published_;
    }

    /// Among the stored tables. Null if there is none.
    const region_place* find(region_id region) const;

    template <class Id>
    Id new_id() {
        return Id{next_id_++};
    }

    /// Durable when it ends. Edits that wait together share one write. If it throws, the edit is
    /// not stored, unless the keeper has halted.
    job<> commit(catalog_edit edit);

    /// Whether a write had an unknown outcome. Nothing may then be undone or discarded.
    bool halted() const {
        return halt_.has_value();
    }

    void check_not_halted() const;

    /// While a table is withheld, `publish` goes on showing it as it was.
    void withhold(const table_name& table);
    void release(const table_name& table);

    /// At most once for each edit committed, so that no version is shown that a restart could
    /// reuse.
    void publish();

private:
    struct waiting_edit {
        catalog_edit edit;
        callback<done> reply;
    };

    job<> write_waiting_edits();
    job<std::optional<error>> write(catalog_ptr next);
    void adopt(catalog_ptr next);

    scheduler& jobs_;
    region_host& host_;
    catalog_store& store_;
    std::function<void(const error&)> on_halt_;

    catalog_ptr stored_ = std::make_shared<catalog>();
    catalog_ptr published_;
    std::uint64_t next_id_;
    std::unordered_map<region_id, region_place> places_;
    std::set<table_name> withheld_;
    std::vector<waiting_edit> waiting_;
    bool writing_ = false;
    std::optional<error> halt_;
};

} // namespace troupe
