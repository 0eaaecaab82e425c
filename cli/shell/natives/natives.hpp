// The functions of Ruby's `Native` module. What they are given must outlive the interpreter.
#pragma once

#include <array>
#include <cstdlib>
#include <string>

#include "actors/client/client.hpp"
#include "cli/shell/console.hpp"
#include "cli/shell/interpreter.hpp"
#include "cli/shell/line_source.hpp"

namespace troupe::shell {

void define_catalog_natives(interpreter& ruby, client& server);
void define_admin_natives(interpreter& ruby, client& server);
void define_permission_natives(interpreter& ruby, client& server);
void define_peer_natives(interpreter& ruby, client& server);
void define_data_natives(interpreter& ruby, client& server, console& screen);
void define_console_natives(interpreter& ruby, console& screen, line_source& answers);
void define_text_natives(interpreter& ruby);
void define_pattern_natives(interpreter& ruby);

/// A request's field `table`.
inline table_name table_of(const value& request) {
    return table_name::parse(request["table"].text());
}

/// Ruby holds a node's id as text, since its integers lack the last bit.
inline std::string node_text(node_id node) {
    return std::to_string(raw(node));
}

/// A request's field `node`, or zero.
inline node_id node_of(const value& request) {
    return node_id{std::strtoull(request["node"].text_or("0").c_str(), nullptr, 10)};
}

inline constexpr std::array<std::pair<std::string_view, cluster_switch>, 8> switch_names{{
    {"balancer", cluster_switch::balancer},
    {"split", cluster_switch::split},
    {"merge", cluster_switch::merge},
    {"normalizer", cluster_switch::normalizer},
    {"compaction", cluster_switch::compaction},
    {"catalog_janitor", cluster_switch::catalog_janitor},
    {"cleaner", cluster_switch::cleaner},
    {"snapshot_cleanup", cluster_switch::snapshot_cleanup},
}};

} // namespace troupe::shell
