// Clients that keep the cluster busy through their stale routes, and note all that they see.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/simulation/harness/history.hpp"
#include "tests/simulation/harness/world.hpp"

namespace troupe::simulation {

class workload {
public:
    static constexpr std::size_t row_count = 16;
    static std::string row_key(std::size_t index);
    static bool is_loaded(std::size_t row);

    explicit workload(world& cluster);

    /// Runs until that many operations have been answered in all, and then each row has been read.
    /// Throws `violation` if that takes minutes, or a row's history is impossible.
    void finish(std::uint64_t operations);

    std::uint64_t answered() const {
        return answered_;
    }

    /// The numbers that the row was acknowledged to hold after a write, apart from deletes.
    std::vector<std::int64_t> acknowledged(std::size_t row) const;

    std::int64_t last_read(std::size_t row) const {
        return rows_[row].last_read;
    }

private:
    struct client {
        std::size_t number = 0;
        reach way = reach::primary; ///< `local_copy` for one that only reads, from any copy.
        span patience{};
        catalog_ptr routes;
        std::size_t via = 0; ///< For `reach::primary`.
        std::size_t row = 0;
        observation asked;
        std::uint64_t last_nonce = 0;
    };

    struct row_record {
        std::vector<observation> history;
        std::int64_t last_read = 0;
    };

    void begin(client& caller);
    void choose(client& caller);
    operation operation_of(const client& caller) const;
    void send(client& caller);
    void succeed(client& caller, const outcome& answer);
    void fail(client& caller, const error& failure);
    void record(const client& caller, std::optional<span> ended);

    world& world_;
    timeline& time_;
    std::vector<client> clients_;
    std::vector<row_record> rows_{row_count};
    std::int64_t last_number_ = 0;
    std::uint64_t answered_ = 0;
    std::size_t busy_clients_ = 0;
    bool stopping_ = false;
    std::size_t last_reads_left_ = 0;
};

} // namespace troupe::simulation
