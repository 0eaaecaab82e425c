// The coordinator on this node, for one coordinator epoch. Once the term has ended, nothing passes
// between that coordinator and the node.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "actors/cluster/member_environment.hpp"
#include "actors/coordinator/catalog_store.hpp"
#include "actors/coordinator/cluster_access.hpp"
#include "actors/coordinator/coordinator_settings.hpp"

namespace troupe {

class coordinator_term {
public:
    coordinator_term(member_environment& environment, cluster_access& cluster, catalog_store& store,
                     const catalog_ptr& stored, coordinator_settings settings);
    coordinator_term(const coordinator_term&) = delete;
    coordinator_term& operator=(const coordinator_term&) = delete;
    ~coordinator_term();

    void administer(admin_request request, callback<admin_reply> reply);

    /// Fails the requests that the coordinator has not answered.
    void fail_requests(const error& reason);

    coordinator_port& port() {
        return *port_;
    }

    const troupe::epoch epoch;

private:
    class gate;

    std::shared_ptr<gate> gate_;
    std::unique_ptr<coordinator_port> port_;
    std::uint64_t last_request_ = 0;
    std::map<std::uint64_t, callback<admin_reply>> requests_;
};

} // namespace troupe
