#include "actors/runtime/tls_context.hpp"

#include <utility>

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/pemerr.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "actors/runtime/openssl.hpp"
#include "actors/runtime/small_file.hpp"
#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

namespace {

using openssl::require;

constexpr long max_chain_bytes = 32 << 10;
constexpr unsigned host_rules =
    X509_CHECK_FLAG_NEVER_CHECK_SUBJECT | X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS;

/// Calls `take` with each certificate of the file, which must have one, and none that is damaged.
template <class Take>
void read_certificates(const std::string& path, std::string_view text, Take take) {
    const openssl::bio source = openssl::reader_of(text);
    bool is_first = true;
    for (; const auto found = openssl::read_certificate(*source); is_first = false) {
        require(take(found.get(), is_first),
                fmt::format("cannot use a certificate in '{}'", printable(path)));
    }
    require(!is_first && ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE,
            fmt::format("'{}' does not hold certificates in PEM", printable(path)));
    ERR_clear_error();
}

int admit_nodes_only(int verified, X509_STORE_CTX* chain) {
    if (verified != 0 && X509_STORE_CTX_get_error_depth(chain) == 0 &&
        openssl::subject_field(*X509_STORE_CTX_get0_cert(chain), NID_organizationalUnitName) !=
            node_unit) {
        X509_STORE_CTX_set_error(chain, X509_V_ERR_INVALID_PURPOSE);
        return 0;
    }
    return verified;
}

void set_rules(SSL_CTX* context) {
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_cipher_list(context, "ECDHE+AES128+AESGCM:ECDHE+AESGCM:ECDHE+CHACHA20");
    SSL_CTX_set_ciphersuites(
        context, "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256");
    // No session is resumed, so each connection shows a certificate that is valid now.
    SSL_CTX_set_options(context, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION |
                                     SSL_OP_CIPHER_SERVER_PREFERENCE | SSL_OP_PRIORITIZE_CHACHA);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(context, 0);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
    SSL_CTX_set_max_cert_list(context, max_chain_bytes);
    X509_VERIFY_PARAM_set_hostflags(SSL_CTX_get0_param(context), host_rules);
}

void set_trust(SSL_CTX* context, tls_role role, const std::string& path, std::string_view text) {
    if (!path.empty()) {
        read_certificates(path, text, [&](X509* authority, bool /*is_first*/) {
            return X509_STORE_add_cert(SSL_CTX_get_cert_store(context), authority) == 1 &&
                   SSL_CTX_add_client_CA(context, authority) == 1;
        });
    } else if (role == tls_role::client) {
        SSL_CTX_set_default_verify_paths(context);
    }
    if (role == tls_role::peer) {
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT,
                           admit_nodes_only);
    } else if (role == tls_role::client || !path.empty()) {
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    }
}

void set_identity(SSL_CTX* context, tls_role role, const tls_files& files, std::string_view chain,
                  std::string_view key_text) {
    read_certificates(files.certificate, chain, [&](X509* each, bool is_first) {
        return (is_first ? SSL_CTX_use_certificate(context, each)
                         : SSL_CTX_add1_chain_cert(context, each)) == 1;
    });
    const X509* own = SSL_CTX_get0_certificate(context);
    const openssl::key key = openssl::read_key(key_text);
    require(key != nullptr, fmt::format("'{}' does not hold a private key in PEM, without a "
                                        "passphrase",
                                        printable(files.key)));
    require(X509_check_private_key(own, key.get()) == 1 &&
                SSL_CTX_use_PrivateKey(context, key.get()) == 1,
            fmt::format("the key in '{}' is not that of the certificate in '{}'",
                        printable(files.key), printable(files.certificate)));
    if (role == tls_role::peer &&
        openssl::subject_field(*own, NID_organizationalUnitName) != node_unit) {
        throw error(error_code::invalid_argument,
                    fmt::format("other nodes would refuse '{}': a node's certificate has OU={}",
                                printable(files.certificate), node_unit));
    }
}

std::string read_if_named(const std::string& path, std::string_view what) {
    return path.empty() ? std::string() : read_small_file(path, what);
}

} // namespace

tls_context::tls_context(tls_role role, tls_files files) : role_(role), files_(std::move(files)) {
    if (files_.certificate.empty() != files_.key.empty() ||
        (role_ != tls_role::client && files_.key.empty())) {
        throw error(error_code::invalid_argument, "TLS needs both a certificate and its key");
    }
    if (role_ == tls_role::peer && files_.authority.empty()) {
        throw error(error_code::invalid_argument,
                    "nodes know each other by their authority; name its certificate");
    }
    reload();
}

bool tls_context::reload() {
    std::array contents{read_if_named(files_.authority, "the authority's certificate"),
                        read_if_named(files_.certificate, "the certificate"),
                        read_if_named(files_.key, "the key")};
    if (const std::scoped_lock lock(mutex_); current_ && contents == contents_) {
        return false;
    }
    ERR_clear_error();
    const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_method()), SSL_CTX_free);
    require(context != nullptr, "cannot start TLS");
    set_rules(context.get());
    set_trust(context.get(), role_, files_.authority, contents[0]);
    if (!files_.certificate.empty()) {
        set_identity(context.get(), role_, files_, contents[1], contents[2]);
    }
    const std::scoped_lock lock(mutex_);
    contents_ = std::move(contents);
    current_ = context;
    return true;
}

std::chrono::days tls_context::time_left() const {
    const auto context = current();
    int days = 0;
    int seconds = 0;
    ASN1_TIME_diff(&days, &seconds, nullptr,
                   X509_get0_notAfter(SSL_CTX_get0_certificate(context.get())));
    return std::chrono::days(seconds < 0 ? days - 1 : days);
}

bool tls_context::names(const std::string& host) const {
    const auto context = current();
    X509* own = SSL_CTX_get0_certificate(context.get());
    return X509_check_ip_asc(own, host.c_str(), 0) == 1 ||
           X509_check_host(own, host.data(), host.size(), host_rules, nullptr) == 1;
}

std::shared_ptr<ssl_ctx_st> tls_context::current() const {
    const std::scoped_lock lock(mutex_);
    return current_;
}

} // namespace troupe
