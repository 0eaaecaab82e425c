// What a transfer shows while it runs, and how the user stops it.
#pragma once

#include <chrono>
#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace troupe::transfer {

/// As "1 row" or "1,200 rows".
std::string counted(std::uint64_t count, std::string_view noun);

/// A line on standard error that is redrawn, if that is a terminal.
class progress {
public:
    /// `unit` names what it counts, and must outlive it.
    explicit progress(std::string_view unit = "row");
    ~progress();

    void show(std::uint64_t count, std::optional<double> fraction = std::nullopt);

    /// Call before printing anything else.
    void clear();

private:
    using clock = std::chrono::steady_clock;

    std::string_view unit_;
    bool at_terminal_;
    bool drawn_ = false;
    clock::time_point started_ = clock::now();
    clock::time_point last_drawn_ = started_;
};

/// While one lives, the first SIGINT or SIGTERM only makes `check_interruption` throw.
class interruption_scope {
public:
    interruption_scope();
    ~interruption_scope();

private:
    struct sigaction interrupt_ = {};
    struct sigaction terminate_ = {};
};

bool was_interrupted();

void check_interruption();

/// Throws `error` (io_failed) for `errno`.
[[noreturn]] void throw_file_error(std::string_view action, std::string_view name);

} // namespace troupe::transfer
