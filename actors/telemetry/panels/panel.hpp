// The JSON behind the dashboard's panels, as docs/dashboard.md describes it. Keys and values are
// written as `printable` gives them, and read back by `unescape`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include "actors/gateway/http/message.hpp"
#include "actors/telemetry/history/cluster_picture.hpp"
#include "protocol/model/viewer.hpp"

namespace troupe::telemetry {

namespace json = boost::json;

/// The parameters of a request. A bad one throws `error` (invalid_argument), naming it.
class arguments {
public:
    /// Refuses those that are not `known`.
    arguments(std::string_view query, const std::vector<std::string_view>& known);

    /// Empty if it is not given.
    std::string text(std::string_view name) const;
    std::string key(std::string_view name) const;
    bool flag(std::string_view name) const;
    std::uint64_t count(std::string_view name, std::uint64_t usual, std::uint64_t most) const;

    table_name table() const;

    /// An index of `spans`.
    std::size_t range() const;

private:
    http::parameters given_;
};

/// The complete steps of one span, oldest first.
struct window {
    span reach;
    std::vector<stamp> starts;
    std::vector<const step*> steps; ///< Null where nothing was recorded.

    /// With the times of the steps.
    json::object describe() const;

    /// `read` of each step, and null for those that are missing.
    template <class Read>
    json::array series(const Read& read) const {
        json::array values;
        for (const step* each : steps) {
            values.push_back(each != nullptr ? json::value(read(*each)) : json::value());
        }
        return values;
    }
};

/// Row keys are data, so it takes one of these to be shown those of a table.
inline constexpr rights rights_to_keys = rights::read | rights::admin;

/// What the panels are made from.
struct scene {
    const cluster_view& view;
    const cluster_picture& picture;
    stamp gathered_at{};
    std::string_view single_name; ///< Of a node that is not in a cluster.
    const viewer& caller;

    std::string name(node_id node) const;

    /// In order of name.
    std::vector<node_id> nodes() const;

    /// Leaves out most of the time before anything was recorded.
    window window_of(std::size_t range) const;
};

/// Null for nothing. Long fractions would be most of a reply.
json::value rounded(std::optional<double> number);

std::optional<double> milliseconds(std::optional<double> microseconds);

// Each throws `error` for a bad argument or an unknown table.
json::object health_panel(const scene& shown, const arguments& asked);
json::object nodes_panel(const scene& shown, const arguments& asked);
json::object events_panel(const scene& shown, const arguments& asked);
json::object slow_panel(const scene& shown, const arguments& asked);
json::object peers_panel(const scene& shown, const arguments& asked);

json::object operations_panel(const scene& shown, const arguments& asked);
json::object storage_panel(const scene& shown, const arguments& asked);
json::object actors_panel(const scene& shown, const arguments& asked);

json::object tables_panel(const scene& shown, const arguments& asked);
json::object regions_panel(const scene& shown, const arguments& asked);
json::object locate_panel(const scene& shown, const arguments& asked);

json::object heatmap_panel(const scene& shown, const arguments& asked);
json::object hot_rows_panel(const scene& shown, const arguments& asked);

} // namespace troupe::telemetry
