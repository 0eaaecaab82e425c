#include "tests/faults/network.hpp"

#include <algorithm>
#include <fstream>
#include <future>
#include <stdexcept>

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>

namespace troupe {

namespace {

/// From the range that is set aside for documentation.
std::string address(std::size_t number) {
    return fmt::format("198.51.100.{}", number);
}

void enter_new(int kinds) {
    if (::unshare(kinds) != 0) {
        throw std::runtime_error("cannot make a namespace: " + last_system_error());
    }
}

void become_root() {
    const std::string user = fmt::format("0 {} 1", ::geteuid());
    const std::string group = fmt::format("0 {} 1", ::getegid());
    enter_new(CLONE_NEWUSER);
    std::ofstream("/proc/self/setgroups") << "deny";
    std::ofstream("/proc/self/uid_map") << user;
    std::ofstream("/proc/self/gid_map") << group;
}

void run(std::vector<std::string> launcher, const std::string& script) {
    launcher.insert(launcher.end(), {"sh", "-ec", "PATH=$PATH:/usr/sbin; " + script});
    if (const command_result ran = process(launcher).wait(); ran.status != 0) {
        throw std::runtime_error(script + ": " + ran.output);
    }
}

} // namespace

test_network::test_network() {
    if (::geteuid() != 0) {
        become_root();
    }
    enter_new(CLONE_NEWNET);
    run({}, fmt::format("ip link set lo up; ip link add name hub up type bridge; "
                        "ip link set hub address 02:00:00:00:00:01; ip address add {}/24 dev hub",
                        own_address()));
}

std::string test_network::own_address() {
    return address(1);
}

test_host test_network::add_host() {
    const auto make_namespace = [] {
        enter_new(CLONE_NEWNET);
        return kernel_handle(::open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC));
    };
    namespaces_.push_back(std::async(std::launch::async, make_namespace).get());
    const std::string path = fmt::format("/proc/{}/fd/{}", ::getpid(), namespaces_.back().get());
    const std::size_t number = 10 + hosts_.size();
    const test_host added{address(number), {"nsenter", "--net=" + path}};
    run({}, fmt::format("ip link add name to{} up master hub type veth peer name wire netns {}",
                        number, path));
    run(added.launcher, fmt::format("ip link set lo up; ip link set wire up; "
                                    "ip address add {}/24 dev wire",
                                    added.address));
    return hosts_.emplace_back(added);
}

void test_network::deafen(const std::string& host, const std::vector<std::string>& sources) const {
    const std::string rule =
        sources.empty() ? "" : fmt::format("ip saddr {{ {} }} drop;", fmt::join(sources, ", "));
    run(std::ranges::find(hosts_, host, &test_host::address)->launcher,
        "nft 'flush ruleset; table ip faults { chain arriving { type filter hook input priority "
        "0; " +
            rule + " }; }'");
}

} // namespace troupe
