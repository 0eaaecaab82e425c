// The built `troupe` program, run by a test.
#pragma once

#include <string>
#include <vector>

#include <sys/types.h>

namespace troupe {

struct command_result {
    int status = 0;     ///< The exit status, or 128 plus the signal.
    std::string output; ///< Standard output and error together.
};

/// It is killed when this is destroyed, or the thread that started it ends.
class process {
public:
    /// `arguments` begin with the program. Its standard input is `input`.
    explicit process(const std::vector<std::string>& arguments, const std::string& input = {});
    process(const process&) = delete;
    process& operator=(const process&) = delete;
    ~process();

    pid_t id() const {
        return id_;
    }

    /// Reads output until it has a whole line that starts with `prefix`. False if it ends first.
    bool await_line(const std::string& prefix);

    void signal(int number) const;
    command_result wait();

private:
    bool read_more();

    pid_t id_ = 0;
    int output_pipe_ = -1;
    std::string output_;
};

std::string troupe_program();

command_result run_troupe(std::vector<std::string> arguments, const std::string& input = {});

} // namespace troupe
