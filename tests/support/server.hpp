// A real `troupe serve` on a temporary directory and ports that were free. A test program that
// uses it depends on the target `troupe`.
#pragma once

#include <string>
#include <vector>

#include "tests/support/daemon.hpp"

namespace troupe {

class server final : public test_daemon {
public:
    /// `settings` are the lines of its configuration file. Returns once it is ready.
    explicit server(const std::string& settings = {}, test_host host = {});

    /// For its next start.
    void configure(const std::string& settings);

    /// Of the native port.
    std::string address() const;

private:
    std::vector<std::string> command() const override;
};

} // namespace troupe
