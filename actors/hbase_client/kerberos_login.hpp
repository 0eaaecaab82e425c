// A client's Kerberos login on HBase's RPC, which takes the place of the plain preamble.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "actors/runtime/connection.hpp"
#include "actors/runtime/side_call.hpp"
#include "actors/sasl/gssapi.hpp"

namespace troupe::hbase {

/// HBase's limit on a row, which is more than any page.
inline constexpr std::size_t max_response_size = std::size_t{1} << 30;

/// It takes the strongest protection that the server offers, or within TLS the weakest.
class kerberos_login {
public:
    /// For a connection on which nothing has been written. `server` and `host` are as for
    /// `kerberos_context::present_ticket`. After `reply`, which may destroy this, the connection is
    /// ready for its header, or else to be closed.
    kerberos_login(connection_ptr link, std::string server, std::string host, bool has_tls,
                   callback<done> reply);

    /// As `session::receive`, until the reply.
    std::size_t receive(std::string_view input);

private:
    /// False until the server's message is whole.
    bool advance(std::string_view& input);
    void finish(const result<done>& outcome);

    connection_ptr link_;
    callback<done> reply_;
    std::shared_ptr<sasl::gssapi_client> mechanism_;
    bool has_sent_ticket_ = false;
    side_call ticket_;
};

} // namespace troupe::hbase
