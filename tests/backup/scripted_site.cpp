#include "tests/backup/scripted_site.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "protocol/model/error.hpp"

namespace troupe {

scripted_site::scripted_site(std::vector<answer> answers)
    : answers_(std::move(answers)), listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof place;
    auto* generic = reinterpret_cast<sockaddr*>(&place);
    ensure(::bind(listener_.get(), generic, size) == 0 && ::listen(listener_.get(), 8) == 0 &&
               ::getsockname(listener_.get(), generic, &size) == 0,
           "a test can listen on loopback");
    address_ = fmt::format("127.0.0.1:{}", ntohs(place.sin_port));
    thread_ = std::jthread([this] {
        for (int number = 0; (number = ::accept(listener_.get(), nullptr, nullptr)) >= 0;) {
            serve(kernel_handle(number).get());
        }
    });
}

scripted_site::~scripted_site() {
    ::shutdown(listener_.get(), SHUT_RDWR);
}

std::vector<std::string> scripted_site::requests() {
    const std::lock_guard lock(mutex_);
    return requests_;
}

void scripted_site::serve(int connection) {
    std::string head;
    char letter = 0;
    while (!head.ends_with("\r\n\r\n") && ::recv(connection, &letter, 1, 0) == 1) {
        head += letter;
    }
    const answer& next = answers_[std::min(requests().size(), answers_.size() - 1)];
    {
        const std::lock_guard lock(mutex_);
        requests_.push_back(head);
    }
    if (next.status != 0) {
        const std::string text =
            fmt::format("HTTP/1.1 {} X\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n{}",
                        next.status, next.body.size(), next.headers, next.body);
        ::send(connection, text.data(), text.size(), MSG_NOSIGNAL);
        // Closing with a body unread would reset the connection.
        while (::recv(connection, &letter, 1, 0) == 1) {
        }
    }
}

} // namespace troupe
