// Three nodes and ZooKeeper, each on a test host, and the faults that befall them.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "tests/faults/network.hpp"
#include "tests/support/cluster.hpp"

namespace troupe {

struct fault_site {
    /// Throws if a node cannot start.
    fault_site();

    /// Of the port that is usually at `usual`, with commas between.
    std::string addresses(std::uint16_t usual);

    test_network network;
    zookeeper_server zookeeper{network.add_host()};
    cluster nodes;
};

/// What a fault has to work with.
struct occasion {
    fault_site& site;
    server& victim;
    std::mt19937& random;

    /// Lets a fault stand: for a moment, or until the clients have been served in spite of it.
    std::function<void()> endure;

    /// Lets a fault stand for up to a second, whether or not the clients are served.
    void linger() const;
};

struct fault {
    std::string name;
    void (*inflict_and_lift)(const occasion&);
};

const std::vector<fault>& all_faults();

} // namespace troupe
