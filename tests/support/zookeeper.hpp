// A real ZooKeeper server, on a temporary directory and a port that was free.
#pragma once

#include <string>
#include <vector>

#include "tests/support/daemon.hpp"

namespace troupe {

class zookeeper_server final : public test_daemon {
public:
    /// Returns once it is ready.
    explicit zookeeper_server(test_host host = {});

    /// Its connection string.
    std::string address() const;

private:
    std::vector<std::string> command() const override;
};

/// One for all the tests of a program that leave it running, since each start takes seconds.
zookeeper_server& shared_zookeeper();

} // namespace troupe
