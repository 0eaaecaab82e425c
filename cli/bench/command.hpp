// `troupe bench`: YCSB's workloads and a few more, through the client, with the results checked.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "actors/client/client.hpp"
#include "actors/hbase_client/wire.hpp"

namespace troupe {

struct bench_options {
    client_options connection;
    std::string hbase; ///< If set, an address for HBase's RPC, in place of `connection`.
    hbase::client_login hbase_login;
    std::string table = "bench";
    std::vector<std::string> workloads{"load", "a", "b", "c", "f", "d", "e"};

    // These shape the table that `load` makes. The other workloads read them from the table.
    std::uint64_t rows = 500'000;
    std::uint32_t fields = 10;
    std::uint32_t field_size = 100;
    std::uint32_t regions = 1;

    double seconds = 3;                      ///< For each workload but `load`.
    std::optional<std::uint64_t> operations; ///< In place of `seconds`.
    std::uint32_t threads = 1;               ///< Each has its own client and connection.
    std::uint32_t depth = 256;               ///< Operations that a thread keeps in flight.
    std::uint32_t batch = 32;                ///< Operations in one call.
    bool blocking = false;                   ///< Each call in flight is a thread that waits for it.
    std::optional<double> rate;       ///< Operations that fall due each second, over all clients.
    std::string distribution;         ///< `uniform`, `zipfian`, `latest`, or the workload's.
    std::string durability = "fsync"; ///< Or `async`.
    std::uint64_t seed = 1;
    bool json = false; ///< A JSON object a line, in place of the table.
};

/// Throws `error` if a request fails or a result is wrong.
int run_bench(const bench_options& options);

} // namespace troupe
