// The connection to one service of one of HBase's servers, made when it is needed. It matches
// responses to calls and retries nothing.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors/hbase_client/kerberos_login.hpp"
#include "actors/hbase_client/wire.hpp"
#include "actors/runtime/host_lookup.hpp"
#include "protocol/hbase/client/calls.hpp"

namespace troupe::hbase {

/// What all of a client's links share.
struct link_settings {
    client_login login;
    std::shared_ptr<tls_context> tls; ///< Null for plain text.
};

class rpc_link {
public:
    /// `settings` must outlive it.
    rpc_link(event_loop& loop, std::string address, std::string_view service,
             const link_settings& settings);

    /// `decode` takes the `response` and may throw `error`. `reply` never runs within this call.
    template <class Value, class Decode>
    void exchange(const outgoing_call& call, Decode decode, callback<Value> reply) {
        send(call, [decode = std::move(decode), reply = std::move(reply)](const response& answer) {
            if (answer.failure) {
                reply(*answer.failure);
            } else {
                reply(attempt([&]() -> Value { return decode(answer); }));
            }
        });
    }

    /// Rises whenever the connection is lost.
    std::uint64_t generation() const {
        return generation_;
    }

    /// Fails the calls that are unanswered, and all later ones.
    void close();

private:
    class server_session;
    using handler = std::function<void(const response&)>;

    struct awaited_call {
        handler reply;
        std::chrono::steady_clock::time_point sent = std::chrono::steady_clock::now();
    };

    void send(const outgoing_call& call, handler reply);
    void find_host();
    void connect_to(const endpoint& server);
    void logged_in(const result<done>& outcome);
    void send_header(std::string_view user);
    void receive(const response& answer);
    void watch();
    void lost(std::string_view reason);
    void fail_all(const error& failure);

    event_loop& loop_;
    std::string address_;
    std::string host_;
    std::string service_;
    const link_settings& settings_;

    std::optional<host_lookup> lookup_;
    std::size_t silent_attempts_ = 0; ///< Each tries the host's next address.
    connection_ptr link_;
    std::optional<kerberos_login> login_; ///< Until it has succeeded.
    std::string unsent_;                  ///< Calls that wait for the connection.
    std::optional<error> refusal_;        ///< Why the server is closing the connection.
    std::map<call_id, awaited_call> awaited_;
    call_id last_id_ = 0;
    std::uint64_t generation_ = 0;
    bool heard_ = false;
    bool watching_ = false;
    bool closed_ = false;
};

} // namespace troupe::hbase
