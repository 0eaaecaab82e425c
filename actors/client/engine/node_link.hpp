// The connection to one address, made when it is needed. It matches replies to requests and retries
// nothing: a request fails with `unavailable` if it was never sent, and otherwise, if the
// connection goes, with `connection_lost`.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "actors/client/engine/link_security.hpp"
#include "actors/runtime/host_lookup.hpp"
#include "protocol/native/codec.hpp"

namespace troupe::engine {

class node_link {
public:
    struct hooks {
        /// Throws `error` to refuse the node, before any request is sent to it.
        std::function<void(const native::welcome&)> greeted = [](const native::welcome&) {};
        /// Runs before the requests fail.
        task lost = [] {};
    };

    /// Throws `error` if the address is malformed. `security` must outlive it.
    node_link(event_loop& loop, std::string address, const link_security& security,
              std::chrono::milliseconds greeting_timeout, hooks events);

    template <class Request, class Reply>
    void exchange(const Request& request, callback<Reply> reply) {
        send([&](std::string& to, native::request_id id) { native::encode(to, id, request); },
             [reply = std::move(reply)](native::reply& arrived) {
                 if (auto* expected = std::get_if<Reply>(&arrived)) {
                     reply(std::move(*expected));
                 } else {
                     reply(failure_in(arrived));
                 }
             });
    }

    /// Whether a node has greeted us on the present connection.
    bool ready() const {
        return greeted_;
    }

    /// The node that last did.
    node_id node() const {
        return node_;
    }

    /// Rises when a connection that was ready is lost.
    std::uint64_t generation() const {
        return generation_;
    }

    bool awaits_replies() const {
        return !awaited_.empty();
    }

    /// Whether any byte has arrived since the last call.
    bool take_heard() {
        return std::exchange(heard_, false);
    }

    /// Resets the connection, so that no request that is still on its way arrives after its retry.
    void abandon();

    /// Fails the requests that are unanswered, and all later ones.
    void close();

private:
    class node_session;
    using encoder = std::function<void(std::string&, native::request_id)>;
    using handler = std::function<void(native::reply&)>;

    static error failure_in(const native::reply& arrived);

    void send(const encoder& encode, handler reply);
    void find_host();
    void connect_to(std::size_t endpoint_index);
    void receive(native::request_id id, native::reply arrived);
    void log_in(const error& demand);
    void present_ticket();
    error failure_to_reach(std::string_view reason) const;
    void lost(std::size_t endpoint_index, std::string_view reason);
    void fail_all(const error& failure);

    event_loop& loop_;
    std::string address_;
    host_and_port host_;
    const link_security& security_;
    std::chrono::milliseconds greeting_timeout_;
    hooks hooks_;

    std::optional<host_lookup> lookup_;
    std::optional<side_call> ticket_; ///< For the present connection.
    std::vector<endpoint> endpoints_; ///< Forgotten when none answers, as the host may have moved.
    connection_ptr link_;
    node_id node_{};
    std::uint64_t generation_ = 0;
    bool greeted_ = false;
    bool has_shown_login_ = false; ///< On the present connection.
    bool heard_ = false;
    bool closed_ = false;
    std::optional<error> refusal_; ///< Tells more than the silence of the host's other addresses.
    std::string unsent_;           ///< Frames that wait for the greeting.
    std::unordered_map<native::request_id, handler> awaited_;
    native::request_id last_id_{};
};

} // namespace troupe::engine
