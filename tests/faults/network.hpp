// Test hosts in network namespaces, joined by a bridge. None has a route to anything else, and all
// vanish with the processes in them.
#pragma once

#include <string>
#include <vector>

#include "actors/runtime/kernel_handle.hpp"
#include "tests/support/daemon.hpp"

namespace troupe {

class test_network {
public:
    /// Moves the calling thread for good, with all that it starts, into the bridge's namespace.
    /// A program that is not root must have no other thread yet.
    test_network();

    /// Where the calling thread's traffic comes from.
    static std::string own_address();

    test_host add_host();

    /// The host hears nothing from those addresses until it is given others, or none.
    void deafen(const std::string& host, const std::vector<std::string>& sources) const;

private:
    std::vector<kernel_handle> namespaces_;
    std::vector<test_host> hosts_;
};

} // namespace troupe
