// HBase's RPC as one more wire for `client`, which routes, batches, scans and retries over it as it
// does over the native one. It serves what copies and benchmarks take:
//
// - forward scans of whole families, whose pages may always end within a row;
// - gets of whole rows, and unconditional writes of puts and markers;
// - `read_catalog`, whose tables list no regions, `locate_table`, `create_namespace` and
//   `create_table`. Schemas come as HBase has them, and are not resolved.
//
// Anything else fails with `unsupported`.
#pragma once

#include <string>
#include <string_view>

#include "actors/client/engine/channel_maker.hpp"
#include "actors/runtime/tls_context.hpp"

namespace troupe::hbase {

/// How this client introduces itself.
struct client_login {
    std::string user; ///< HBase takes its word for it.
    tls_files tls{};  ///< With an authority, every connection to a server uses TLS.
    /// As `credentials::kerberos`. The ticket then takes the place of `user`.
    std::string kerberos{};
};

/// Whether it is meant for `make_wire`, well formed or not.
bool is_hbase_address(std::string_view address);

/// The address is `hbase+zk://HOST:PORT,.../PARENT` or `hbase+rpc://HOST:PORT,...`, as HBase 3
/// writes them. Throws `error` if it is malformed, or a certificate cannot be read.
engine::channel_maker make_wire(std::string_view address, const client_login& login);

} // namespace troupe::hbase
