// A real `troupe serve` on a temporary directory and ports that were free. A test program that
// uses it depends on the target `troupe`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/process.hpp"
#include "tests/support/temporary_directory.hpp"

namespace troupe {

class server {
public:
    /// `settings` are the lines of its configuration file. Returns once it is ready.
    explicit server(const std::string& settings = {});

    /// Again, on the same directory and ports.
    void start();

    /// Sends the signal and waits for the end.
    command_result stop(int signal);

    /// Where it serves what is usually at `usual`.
    std::uint16_t port(std::uint16_t usual) const {
        return static_cast<std::uint16_t>(usual + port_offset_);
    }

    /// Of the native port.
    std::string address() const;

    std::string data() const {
        return directory_.path() + "/data";
    }

    pid_t id() const {
        return running_->id();
    }

private:
    bool try_start();

    temporary_directory directory_;
    int port_offset_ = 0;
    std::optional<process> running_;
};

} // namespace troupe
