// A seeded run of writes and changes of every kind, with what a node must hold after each.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tests/durability/driven_node.hpp"

namespace troupe {

struct table_contents {
    bool enabled = true;
    std::set<std::string> families;
    std::map<std::string, std::map<std::pair<std::string, std::string>, std::string>> rows;

    bool operator==(const table_contents&) const = default;
};

struct node_contents {
    std::map<std::string, table_contents> tables;
    std::map<std::string, table_contents> snapshots;

    bool operator==(const node_contents&) const = default;
};

/// Reads everything, also from disabled tables and snapshots, and leaves it as it was.
node_contents contents_of(driven_node& subject);

/// Drops every table and snapshot.
void drop_everything(driven_node& subject);

struct story {
    struct step {
        std::string name;
        std::function<void(driven_node&)> run;
        bool has_nonce = false; ///< Running it again, however much later, must change nothing.
    };

    explicit story(std::uint64_t seed);

    std::vector<step> steps;
    std::vector<node_contents> after; ///< After so many steps.

    /// How many steps lead to where there are segments, logged writes, a snapshot and a clone.
    std::size_t middle = 0;
};

} // namespace troupe
