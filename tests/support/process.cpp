#include "tests/support/process.hpp"

#include <array>
#include <csignal>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/model/error.hpp"

namespace troupe {

process::process(const std::vector<std::string>& arguments, const std::string& input) {
    std::vector<char*> pointers(arguments.size() + 1);
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        pointers[index] = const_cast<char*>(arguments[index].c_str());
    }
    const int source = ::memfd_create("input", MFD_CLOEXEC);
    std::array<int, 2> ends{};
    ensure(::pwrite(source, input.data(), input.size(), 0) == std::ssize(input) &&
               ::pipe2(ends.data(), O_CLOEXEC) == 0,
           "a child's input and output can be made");
    id_ = ::fork();
    ensure(id_ >= 0, "a child can be started");
    if (id_ == 0) {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        ::dup2(source, STDIN_FILENO);
        ::dup2(ends[1], STDOUT_FILENO);
        ::dup2(ends[1], STDERR_FILENO);
        ::execvp(pointers[0], pointers.data());
        ::_exit(127);
    }
    ::close(source);
    ::close(ends[1]);
    output_pipe_ = ends[0];
}

process::~process() {
    if (id_ != 0) {
        signal(SIGKILL);
        wait();
    }
    ::close(output_pipe_);
}

bool process::read_more() {
    std::array<char, 4096> bytes{};
    const ssize_t size = ::read(output_pipe_, bytes.data(), bytes.size());
    output_.append(bytes.data(), std::max<ssize_t>(size, 0));
    return size > 0;
}

bool process::await_line(const std::string& prefix) {
    do {
        const std::size_t start = ('\n' + output_).find('\n' + prefix);
        if (start != std::string::npos && output_.find('\n', start) != std::string::npos) {
            return true;
        }
    } while (read_more());
    return false;
}

void process::signal(int number) const {
    ensure(id_ != 0, "the child has not been waited for");
    ::kill(id_, number);
}

command_result process::wait() {
    while (read_more()) {
    }
    int status = 0;
    ::waitpid(std::exchange(id_, 0), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output_};
}

std::string troupe_program() {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename("troupe");
}

command_result run_troupe(std::vector<std::string> arguments, const std::string& input) {
    arguments.insert(arguments.begin(), troupe_program());
    return process(arguments, input).wait();
}

} // namespace troupe
