// A session whose frames are lines, for tests of connections.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "actors/runtime/connection.hpp"

namespace troupe::testing {

using line_handler = std::function<void(const connection_ptr&, std::string_view line)>;
using close_handler = std::function<void(std::string_view reason)>;

class line_session final : public session {
public:
    line_session(connection_ptr link, line_handler on_line, close_handler on_close)
        : link_(std::move(link)), on_line_(std::move(on_line)), on_close_(std::move(on_close)) {}

    std::size_t receive(std::string_view input) override {
        const std::size_t end = input.find('\n', searched_);
        if (end == input.npos) {
            searched_ = input.size();
            return 0;
        }
        searched_ = 0;
        on_line_(link_, input.substr(0, end + 1));
        return end + 1;
    }

    void closed(std::string_view reason) override {
        on_close_(reason);
    }

private:
    connection_ptr link_;
    line_handler on_line_;
    close_handler on_close_;
    std::size_t searched_ = 0;
};

inline session_factory
lines(line_handler on_line, close_handler on_close = [](std::string_view) {}) {
    return [on_line = std::move(on_line), on_close = std::move(on_close)](connection_ptr link) {
        return std::make_shared<line_session>(std::move(link), on_line, on_close);
    };
}

inline void echo(const connection_ptr& link, std::string_view line) {
    link->send(std::string(line));
}

} // namespace troupe::testing
