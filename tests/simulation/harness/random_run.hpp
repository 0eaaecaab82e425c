// One whole run: clients, an operator and faults at once, and then recovery.
#pragma once

#include <cstdint>

namespace troupe::simulation {

struct run_summary {
    std::uint64_t operations = 0; ///< Those answered, and checked for linearizability.
    std::uint64_t faults = 0;
    std::uint64_t changes = 0; ///< The operator's requests that succeeded.
    std::uint64_t fingerprint = 0;
};

/// Throws `violation`.
run_summary run_seed(std::uint64_t seed, bool tracing);

} // namespace troupe::simulation
