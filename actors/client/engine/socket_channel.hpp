// The connection to one node, made when it is needed. It matches replies to requests and retries
// nothing: a request fails with `unavailable` if it was never sent, and otherwise, if the
// connection goes, with `connection_lost`.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "actors/client/engine/channel.hpp"
#include "actors/runtime/endpoint.hpp"
#include "protocol/native/codec.hpp"

namespace troupe::engine {

class socket_channel final : public channel {
public:
    socket_channel(event_loop& loop, std::string address, std::vector<endpoint> endpoints,
                   std::chrono::milliseconds timeout);

    /// Answers when the node has greeted us, or one attempt has failed.
    void open(callback<done> reply);

    void call(region_id region, std::span<const operation* const> operations,
              callback<batch_reply> reply) override;
    void call(scan_request request, callback<scan_page> reply) override;
    void call(aggregate_request request, callback<aggregate_totals> reply) override;
    void call(const admin_request& request, callback<admin_reply> reply) override;

    /// As the node last stated them.
    const request_limits& limits() const override {
        return limits_;
    }

    std::uint64_t generation() const override {
        return generation_;
    }

    bool reads_ahead() const override {
        return true;
    }

    /// Also fails the requests that are unanswered.
    void close() override;

    bool closed() const override {
        return closed_;
    }

private:
    class node_session;
    using encoder = std::function<void(std::string&, native::request_id)>;
    using handler = std::function<void(native::reply&)>;

    static error failure_in(const native::reply& arrived);

    template <class Request, class Reply>
    void exchange(const Request& request, callback<Reply> reply);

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
