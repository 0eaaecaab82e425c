// A node with a memory cap, and a well-behaved client that uses it for as long as a test lasts.
#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <thread>
#include <vector>

#include "actors/client/client.hpp"
#include "tests/runtime/raw_socket.hpp"
#include "tests/support/server.hpp"

namespace troupe::testing {

inline constexpr std::size_t mebibyte = 1 << 20;

/// Its table `t` has the family `f`, and the row `large` with one cell of `large_size`.
class watched_node {
public:
    static constexpr std::size_t large_size = 4 * mebibyte;

    explicit watched_node(const std::string& settings = "memory = '256M'");
    watched_node(const watched_node&) = delete;
    watched_node& operator=(const watched_node&) = delete;
    ~watched_node();

    /// Waits for the well-behaved client's next rounds. None of them so far may have failed.
    void check_service();

    /// The most that has been resident, in mebibytes.
    std::size_t peak() const;

    /// On the native port, past the greeting.
    raw_socket greeted() const;

    server node;
    client connected;
    region_id region{};

private:
    void behave(const std::stop_token& stop);

    std::atomic<int> rounds_ = 0;
    std::atomic<bool> failed_ = false;
    std::string failure_;
    std::jthread user_;
};

} // namespace troupe::testing
