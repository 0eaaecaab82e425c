// One filter of a tree at work, and how each kind is built from its description.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "persistence/read/row_filter.hpp"
#include "protocol/model/filter.hpp"

namespace troupe::filtering {

/// The place just before every cell with this key. With only a row, the start of that row.
struct place {
    std::string_view row;
    std::string_view family;
    std::string_view qualifier;
    troupe::stamp stamp = latest_stamp;

    static place of(std::string_view row, const cell& at) {
        return {row, at.family, at.qualifier, at.stamp};
    }

    bool operator<(const place& other) const {
        int order = compare_bytes(row, other.row);
        order = order != 0 ? order : compare_bytes(family, other.family);
        order = order != 0 ? order : compare_bytes(qualifier, other.qualifier);
        return order != 0 ? order < 0 : stamp > other.stamp;
    }
};

/// Whether a scan that has reached the cell at `current` would follow a hint to `target`. As in
/// HBase, a reversed scan turns the whole order round, so it follows no hint to a later column.
inline bool lies_ahead(const place& target, const place& current, bool reversed) {
    return (current < target) != reversed;
}

/// Callers ask `finished` before `rejects_key`.
class filter_node : public row_filter {
public:
    /// HBase's `getNextCellHint`. The bytes are the filter's own or those of `from`.
    virtual std::optional<place> target(const place& /*from*/) {
        return std::nullopt;
    }

    /// HBase's `HintingFilter`: an AND list asks it even about a cell that is already refused.
    virtual bool gives_hints() const {
        return false;
    }
};

using node = std::unique_ptr<filter_node>;

node make_node(const filter& description, bool reversed);

// list_filters.cpp
node make_node(const filters::all_of& rule, bool reversed);
node make_node(const filters::any_of& rule, bool reversed);
node make_node(const filters::skip& rule, bool reversed);
node make_node(const filters::while_match& rule, bool reversed);

// row_filters.cpp
node make_node(const filters::row& rule, bool reversed);
node make_node(const filters::prefix& rule, bool reversed);
node make_node(const filters::inclusive_stop& rule, bool reversed);
node make_node(const filters::page& rule, bool reversed);
node make_node(const filters::random_row& rule, bool reversed);
node make_node(const filters::reject_all& rule, bool reversed);

// fuzzy_row_filter.cpp and multi_row_range_filter.cpp
node make_node(const filters::fuzzy_row& rule, bool reversed);
node make_node(const filters::multi_row_range& rule, bool reversed);

// column_filters.cpp
node make_node(const filters::column_prefix& rule, bool reversed);
node make_node(const filters::multiple_column_prefix& rule, bool reversed);
node make_node(const filters::column_range& rule, bool reversed);
node make_node(const filters::column_count& rule, bool reversed);
node make_node(const filters::column_pagination& rule, bool reversed);
node make_node(const filters::first_key_only& rule, bool reversed);
node make_node(const filters::first_key_matching_qualifiers& rule, bool reversed);
node make_node(const filters::timestamps& rule, bool reversed);

// value_filters.cpp
node make_node(const filters::family& rule, bool reversed);
node make_node(const filters::qualifier& rule, bool reversed);
node make_node(const filters::value& rule, bool reversed);
node make_node(const filters::single_column_value& rule, bool reversed);
node make_node(const filters::column_value& rule, bool reversed);
node make_node(const filters::dependent_column& rule, bool reversed);
node make_node(const filters::key_only& rule, bool reversed);

// sql_filter.cpp
node make_node(const filters::sql_predicate& rule, bool reversed);

} // namespace troupe::filtering
