// The certificates and rules that one side of TLS connections works with. Shared by all threads.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

struct ssl_ctx_st;

namespace troupe {

/// Paths of PEM files.
struct tls_files {
    /// Who vouches for the other side. Without it a client trusts the system's authorities, and a
    /// server asks for no certificate.
    std::string authority;
    std::string certificate; ///< Our own, and then any intermediate ones. A client may have none.
    std::string key;
};

enum class tls_role : std::uint8_t {
    server, ///< Verifies a client's certificate if it shows one.
    client,
    peer, ///< Connects or accepts, and either way the other side must show a node's certificate.
};

/// The organisational unit that makes a certificate a node's, and so not a user's.
inline constexpr std::string_view node_unit = "troupe-node";

/// How the reason for a closed connection begins, if TLS is to blame.
inline constexpr std::string_view tls_failure = "TLS failed: ";

class tls_context {
public:
    /// Throws `error` if a file cannot be read or does not fit the others.
    tls_context(tls_role role, tls_files files);

    /// Reads the files again, for the connections to come. Returns whether they have changed. If it
    /// throws `error`, the old ones stay in use.
    bool reload();

    // Of our own certificate, which there must be.
    std::chrono::days time_left() const; ///< Rounded down, and so negative once it has expired.
    bool names(const std::string& host) const;

    std::shared_ptr<ssl_ctx_st> current() const;

private:
    tls_role role_;
    tls_files files_;

    mutable std::mutex mutex_;
    std::array<std::string, 3> contents_;
    std::shared_ptr<ssl_ctx_st> current_;
};

} // namespace troupe
