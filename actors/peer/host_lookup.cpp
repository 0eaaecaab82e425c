#include "actors/peer/host_lookup.hpp"

#include <thread>

#include <arpa/inet.h>

#include "protocol/model/error.hpp"

namespace troupe::peer {

namespace {

constexpr std::chrono::seconds between_questions{2};

bool is_numeric(const std::string& host) {
    in6_addr ignored{};
    return inet_pton(AF_INET, host.c_str(), &ignored) == 1 ||
           inet_pton(AF_INET6, host.c_str(), &ignored) == 1;
}

} // namespace

host_lookup::host_lookup(std::string host, std::uint16_t port)
    : host_(std::move(host)), port_(port) {
    if (is_numeric(host_)) {
        found_ = resolve_host(host_, port_).front();
        next_question_ = std::chrono::steady_clock::time_point::max();
    }
}

const std::optional<endpoint>& host_lookup::find() {
    const auto now = std::chrono::steady_clock::now();
    if (is_asking() && pending_.wait_until(now) == std::future_status::ready) {
        if (const auto answer = attempt([&] { return pending_.get(); }); answer.ok()) {
            found_ = answer.value();
        }
    }
    if (!is_asking() && now >= next_question_) {
        next_question_ = now + between_questions;
        // A name server may take half a minute, and nothing is to wait for it.
        std::packaged_task<endpoint()> question(
            [host = host_, port = port_] { return resolve_host(host, port).front(); });
        pending_ = question.get_future();
        std::thread(std::move(question)).detach();
    }
    return found_;
}

} // namespace troupe::peer
