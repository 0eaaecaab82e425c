// A server program that a test starts, stops and starts again, on a directory and ports of its own.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "actors/runtime/kernel_handle.hpp"
#include "tests/support/process.hpp"
#include "tests/support/temporary_directory.hpp"

namespace troupe {

/// Where a program runs.
struct test_host {
    std::string address = "127.0.0.1";
    std::vector<std::string> launcher; ///< Goes before the program's command, and becomes it.
};

/// It is killed when this is destroyed, or the thread that started it ends.
class test_daemon {
public:
    virtual ~test_daemon() = default;

    /// `launch` and then `await_ready`.
    void start();
    void launch();

    /// Throws, with what the program said, if it ends first.
    void await_ready();

    /// Sends the signal and waits for the end.
    command_result stop(int signal);

    void signal(int number) const {
        running_->signal(number);
    }

    bool is_running() const;

    /// What it has written to standard error, in all its runs.
    std::string log() const;

    /// Where it serves what is usually at `usual`.
    std::uint16_t port(std::uint16_t usual) const {
        return static_cast<std::uint16_t>(usual + port_offset_);
    }

    const std::string& host() const {
        return host_.address;
    }

    std::string data() const {
        return folder() + "/data";
    }

    pid_t id() const {
        return running_->id();
    }

protected:
    explicit test_daemon(test_host host) : host_(std::move(host)) {}

    /// The first start. No other test takes these ports while this object lasts.
    void start_on_free_ports();

    /// The program prints a line that starts with `ready` once it serves.
    virtual std::vector<std::string> command() const = 0;

    const std::string& folder() const {
        return directory_.path();
    }

private:
    command_result wait();

    test_host host_;
    temporary_directory directory_;
    int port_offset_ = 0;
    kernel_handle reservation_;
    std::size_t earlier_log_ = 0;
    std::optional<process> running_;
};

} // namespace troupe
