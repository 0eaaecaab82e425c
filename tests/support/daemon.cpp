#include "tests/support/daemon.hpp"

#include <fstream>
#include <iterator>
#include <stdexcept>

#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

namespace troupe {

namespace {

/// A name that the kernel frees when its holder ends. Empty if it is taken.
kernel_handle reserve(int port_offset) {
    kernel_handle socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_un address{.sun_family = AF_UNIX};
    const std::string name = "troupe-test-ports-" + std::to_string(port_offset);
    name.copy(address.sun_path + 1, name.size());
    const bool bound =
        ::bind(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
    return bound ? std::move(socket) : kernel_handle();
}

} // namespace

void test_daemon::start_on_free_ports() {
    // All of these ports lie below those that the kernel gives to outgoing connections.
    constexpr int offsets = 90;
    for (int tried = 0; tried < offsets; ++tried) {
        port_offset_ = 7'000 + (100 * ((::getpid() + tried) % offsets));
        reservation_ = reserve(port_offset_);
        if (!reservation_) {
            continue;
        }
        launch();
        if (running_->await_line("ready")) {
            return;
        }
        if (const auto ended = wait(); ended.output.find("port is in use") == std::string::npos) {
            throw std::runtime_error(ended.output);
        }
    }
    throw std::runtime_error("no port offset is free");
}

void test_daemon::start() {
    launch();
    await_ready();
}

void test_daemon::launch() {
    earlier_log_ = log().size();
    // Into a file, since a pipe that nobody reads would fill up and stop the program.
    std::vector<std::string> arguments{"sh", "-c", R"(exec "$@" 2>>"$0")", folder() + "/log"};
    for (const auto& part : {host_.launcher, command()}) {
        arguments.insert(arguments.end(), part.begin(), part.end());
    }
    running_.emplace(arguments);
}

void test_daemon::await_ready() {
    if (!running_->await_line("ready")) {
        throw std::runtime_error(wait().output);
    }
}

command_result test_daemon::stop(int signal) {
    running_->signal(signal);
    return wait();
}

command_result test_daemon::wait() {
    command_result ended = running_->wait();
    ended.output += log().substr(earlier_log_);
    return ended;
}

bool test_daemon::is_running() const {
    siginfo_t ended{};
    return id() != 0 && ::waitid(P_PID, id(), &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           ended.si_pid == 0;
}

std::string test_daemon::log() const {
    std::ifstream file(folder() + "/log");
    return {std::istreambuf_iterator<char>(file), {}};
}

} // namespace troupe
