// Real nodes that form a cluster on a real ZooKeeper. A test program that uses it depends on the
// target `troupe`.
#pragma once

#include <deque>
#include <string>

#include "actors/client/credentials.hpp"
#include "protocol/model/admin.hpp"
#include "tests/support/server.hpp"
#include "tests/support/zookeeper.hpp"

namespace troupe {

class cluster {
public:
    /// `settings` are lines for each node's configuration file. `login` is for asking their
    /// status. Returns once it has settled.
    explicit cluster(std::size_t nodes = 3, const std::string& settings = {},
                     const zookeeper_server& zookeeper = shared_zookeeper(),
                     credentials login = {});

    /// The whole configuration file of a node.
    const std::string& settings() const {
        return settings_;
    }

    server& add_node(const std::string& more_settings = {}, test_host host = {});

    std::size_t size() const {
        return nodes_.size();
    }

    server& node(std::size_t index) {
        return nodes_.at(index);
    }

    server& node(node_id id);
    node_id id_of(const server& member) const;

    /// As the first running node that answers sees it. Throws `error` if none does.
    cluster_status status() const;

    /// Waits until every running node is in touch, every region has a serving primary, and all its
    /// copies on running nodes are in sync. Throws, saying what is amiss, if that does not come.
    cluster_status await_settled() const;

    /// Of all the nodes, for the message of a failed check.
    std::string logs() const;

private:
    /// Empty if the cluster has settled.
    std::string unrest_in(const cluster_status& seen) const;

    credentials login_;
    std::string settings_;
    std::deque<server> nodes_;
};

} // namespace troupe
