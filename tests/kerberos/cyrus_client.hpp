// A blocking client that logs in with Cyrus SASL, on HBase's RPC or on Thrift.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "actors/sasl/layer.hpp"
#include "tests/runtime/raw_socket.hpp"

struct sasl_conn;

namespace troupe::testing {

struct cyrus_login {
    std::string mechanism = "GSSAPI";
    sasl::protection level = sasl::protection::privacy;
    std::string user{};
    std::string password{};
};

enum class sasl_wire : std::uint8_t { hbase, thrift };

class cyrus_client {
public:
    /// Throws `error` (not_authenticated) with the node's reason, or else Cyrus's.
    cyrus_client(std::uint16_t port, sasl_wire wire, cyrus_login login);
    cyrus_client(const cyrus_client&) = delete;
    cyrus_client& operator=(const cyrus_client&) = delete;

    /// The bytes as they would travel.
    std::string wrap(std::string_view plain);

    void send(std::string_view plain) {
        socket.send(wrap(plain));
    }

    /// Fewer bytes only if the node closes.
    std::string receive(std::size_t size);

    raw_socket socket;
    std::string first_message;

private:
    struct disposer {
        void operator()(sasl_conn* state) const;
    };

    /// The first of the messages if there is no challenge. Says whether it is the last.
    bool step(const std::string* challenge, std::string& response);
    void send_message(std::string_view bytes);
    std::string receive_message();
    std::string receive_packet();

    sasl_wire wire_;
    cyrus_login login_;
    std::unique_ptr<sasl_conn, disposer> state_;
    std::string unread_;
};

} // namespace troupe::testing
