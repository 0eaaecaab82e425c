#include "actors/coordinator/catalog_draft.hpp"

namespace troupe {
namespace {

/// A table that nothing else points to was made for this draft, and is changed in place.
table_entry& own(table_entry_ptr& table) {
    if (table.use_count() > 1) {
        table = std::make_shared<table_entry>(*table);
    }
    return const_cast<table_entry&>(*table);
}

} // namespace

catalog& catalog_draft::edit() {
    edit_changes();
    changes_only_ = false;
    return *next_;
}

std::map<change_id, std::vector<region_id>>& catalog_draft::edit_changes() {
    if (!next_) {
        next_ = std::make_shared<catalog>(*base_);
    }
    return next_->changes;
}

table_entry& catalog_draft::edit_table(const table_name& name) {
    view().table(name);
    return own(edit().tables.at(name));
}

std::optional<region_place> catalog_draft::find(region_id region) const {
    std::optional<region_place> place = regions_.find(region);
    if (!place || !next_) {
        return place;
    }
    table_entry_ptr table;
    if (place->snapshot.empty()) {
        const auto found = next_->tables.find(place->table->schema->name);
        table = found == next_->tables.end() ? nullptr : found->second;
    } else if (const auto found = next_->snapshots.find(place->snapshot);
               found != next_->snapshots.end()) {
        table = found->second.table;
    }
    if (!table) {
        return std::nullopt;
    }
    if (place->index >= table->regions.size() || table->regions[place->index].id != region) {
        place->index = &table->region_holding(place->region().range.start) - table->regions.data();
    }
    place->table = std::move(table);
    return place->region().id == region ? place : std::nullopt;
}

void catalog_draft::replace(region_descriptor region) {
    region_place place = find(region.id).value();
    table_entry_ptr& table = place.snapshot.empty() ? edit().tables.at(place.table->schema->name)
                                                    : edit().snapshots.at(place.snapshot).table;
    place.table.reset();
    own(table).regions[place.index] = std::move(region);
}

} // namespace troupe
