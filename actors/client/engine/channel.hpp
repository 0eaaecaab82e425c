// The connection to one node, made when it is needed. It matches replies to requests and retries
// nothing: a request fails with `unavailable` if it was never sent, and otherwise, if the
// connection goes, with `connection_lost`.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "actors/runtime/endpoint.hpp"
#include "protocol/native/codec.hpp"

namespace troupe::engine {

class channel {
public:
    channel(event_loop& loop, std::string address, std::vector<endpoint> endpoints,
            std::chrono::milliseconds timeout);

    /// Answers when the node has greeted us, or one attempt has failed.
    void open(callback<done> reply);

    /// Encodes the request at once. `reply` never runs within this call.
    template <class Reply, class Request>
    void call(const Request& request, callback<Reply> reply) {
        send([&](std::string& to, native::request_id id) { native::encode(to, id, request); },
             [reply = std::move(reply)](native::reply& arrived) {
                 if (auto* expected = std::get_if<Reply>(&arrived)) {
                     reply(std::move(*expected));
                 } else {
                     reply(failure_in(arrived));
                 }
             });
    }

    /// As the node last stated them.
    const request_limits& limits() const {
        return limits_;
    }

    /// Rises when a connection is lost, after which the node may be another process.
    std::uint64_t generation() const {
        return generation_;
    }

    /// Fails every request, now and from now on, with `closed_error`.
    void close();

    bool closed() const {
        return closed_;
    }

    static error closed_error();

private:
    class node_session;
    using encoder = std::function<void(std::string&, native::request_id)>;
    using handler = std::function<void(native::reply&)>;

    static error failure_in(const native::reply& arrived);

    void send(const encoder& encode, handler reply);
    void connect_to(std::size_t endpoint_index);
    void receive(native::request_id id, native::reply arrived);
    void lost(std::size_t endpoint_index, std::string_view reason);
    void fail_all(const error& failure);

    event_loop& loop_;
    std::string address_;
    std::vector<endpoint> endpoints_;
    std::chrono::milliseconds greeting_timeout_;
    request_limits limits_;

    connection_ptr link_;
    std::uint64_t generation_ = 0;
    bool greeted_ = false;
    bool closed_ = false;
    std::string unsent_; ///< Frames that wait for the greeting.
    std::unordered_map<native::request_id, handler> awaited_;
    native::request_id last_id_{};
};

} // namespace troupe::engine
