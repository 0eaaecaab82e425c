// A region's data: its view of memstores and segments, and how far its history has come. Live
// writes and the replay of the log change it in the same way.
#pragma once

#include <functional>
#include <memory>

#include "actors/region/environment.hpp"
#include "actors/region/nonce_table.hpp"
#include "actors/region/stamp_clock.hpp"
#include "persistence/read/reader.hpp"
#include "protocol/model/catalog.hpp"

namespace troupe {

class region_store {
public:
    /// Starts from what the manifest holds, without its segments, which are slow to open.
    region_store(region_descriptor region, std::shared_ptr<const table_schema> schema,
                 region_resources& resources);

    /// Ignores an entry that is in the segments already.
    void replay(const log_entry& entry);

    /// Applies the entry that follows `applied`.
    void apply(const log_entry& entry);

    /// Returns whether it dropped a family.
    bool set_schema(std::shared_ptr<const table_schema> schema);

    /// Replaces the view by a copy in which `change` has been called on each family.
    void change_view(const std::function<void(family_view&)>& change);

    /// Adds a memstore to the family, and so freezes the one before.
    void start_memstore(family_view& family) const;

    /// Reads a row without waiting. If that takes blocks which are neither cached nor in `fetched`,
    /// returns them; the sink's contents are then void. Throws `error`.
    std::optional<block_order> read_row(const sought_row& row, const query& asked, read_point at,
                                        fetched_blocks* fetched, row_sink& sink);

    /// Throws `error` unless the key is one that this region can hold.
    void check_row(std::string_view row) const;

    const store_view_ptr& view() const {
        return view_;
    }

    const table_schema& schema() const {
        return *view_->schema;
    }

    region_descriptor descriptor;
    region_resources& resources;
    const std::shared_ptr<region_gauges> gauges = std::make_shared<region_gauges>();
    sequence applied{};
    sequence committed{};
    stamp_clock clock;
    nonce_table nonces;

private:
    void set_view(store_view next);
    void measure_memstores();

    store_view_ptr view_;
    std::unique_ptr<reader> row_reader_; ///< Made when first needed, for each view.
};

} // namespace troupe
