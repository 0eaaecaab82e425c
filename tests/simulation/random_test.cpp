// Whole runs from seeds. After `--`, the arguments FIRST LAST choose the seeds, and `trace` prints
// what happens.
#include <cstdint>
#include <filesystem>
#include <string>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "tests/simulation/harness/random_run.hpp"
#include "tests/support/process.hpp"

namespace troupe::simulation {

namespace {

std::string argument(int index, const std::string& otherwise) {
    const auto& suite = boost::unit_test::framework::master_test_suite();
    return index < suite.argc ? suite.argv[index] : otherwise;
}

std::string trace_of(const std::string& seed) {
    return process({std::filesystem::read_symlink("/proc/self/exe"), "--run_test=seeds/every_seed*",
                    "--", seed, seed, "trace"})
        .wait()
        .output;
}

} // namespace

BOOST_AUTO_TEST_SUITE(seeds)

BOOST_AUTO_TEST_CASE(every_seed_is_linearizable_loses_nothing_and_recovers) {
    const std::uint64_t first = std::stoull(argument(1, "1"));
#ifdef NDEBUG
    const std::uint64_t last = std::stoull(argument(2, "300"));
#else
    const std::uint64_t last = std::stoull(argument(2, "20"));
#endif
    run_summary total;
    for (std::uint64_t seed = first; seed <= last; ++seed) {
        BOOST_TEST_CHECKPOINT("seed " << seed);
        try {
            const run_summary run = run_seed(seed, argument(3, "") == "trace");
            BOOST_TEST((run.operations >= 1000 && run.faults >= 5),
                       "seed " << seed << " is too mild");
            total.operations += run.operations;
            total.faults += run.faults;
            total.changes += run.changes;
            total.fingerprint ^= run.fingerprint;
        } catch (const std::exception& failure) {
            BOOST_ERROR("seed " << seed << ": " << failure.what());
        }
    }
    fmt::print("seeds {} to {}: {} operations, {} faults, {} changes, fingerprint {:016x}\n", first,
               last, total.operations, total.faults, total.changes, total.fingerprint);
}

// Another process has other addresses, and so other orders in its hash tables.
BOOST_AUTO_TEST_CASE(a_seed_replays_its_run_in_another_process) {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        const std::string trace = trace_of(std::to_string(seed));
        const std::string fingerprint = fmt::format("{:016x}", run_seed(seed, false).fingerprint);
        BOOST_TEST((trace.find(fingerprint) != std::string::npos), "seed " << seed);
        BOOST_TEST((trace == trace_of(std::to_string(seed))), "seed " << seed);
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace troupe::simulation
