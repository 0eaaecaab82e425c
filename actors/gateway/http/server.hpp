// An HTTP/1.1 server on the node's loops. A connection's requests are served one at a time, in
// order, and each passes the guard first, and the login if the port has a desk.
//
//     const auto port = http::serve(loops, {.port = 8080}, {}, [](const connection&) {
//         return [](http::request& asked, const http::responder& respond) {
//             respond(http::text_response(200, asked.path));
//         };
//     });
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "actors/gateway/gate/client_gate.hpp"
#include "actors/gateway/http/guard.hpp"
#include "actors/gateway/http/message.hpp"
#include "actors/runtime/listener.hpp"

namespace troupe::http {

class exchange;

/// Answers one request, at once or later, on the connection's loop. Copy it to answer later. The
/// request counts against the budget until then; a second answer is dropped.
class responder {
public:
    explicit responder(std::shared_ptr<exchange> answered) : exchange_(std::move(answered)) {}

    void operator()(response answer) const;

private:
    std::shared_ptr<exchange> exchange_;
};

/// The request stays valid until it has been answered, and may be moved from. An `error` that
/// the handler throws is answered as by `error_response`.
using handler = std::function<void(request&, const responder&)>;

/// Called for each connection, on its loop.
using handler_factory = std::function<handler(const connection&)>;

struct server_options {
    http::guard guard; ///< The address that the port is bound to is added to its names.
    std::size_t max_body_size = 1 << 20;
    std::vector<std::string> open_paths{}; ///< These need no login.
    std::shared_ptr<client_gate> gate{};
};

/// Serves until the listener is destroyed. Throws `error` if the port cannot be had.
std::unique_ptr<listener> serve(runtime& loops, const listener_options& port,
                                server_options options, handler_factory make_handler);

} // namespace troupe::http
