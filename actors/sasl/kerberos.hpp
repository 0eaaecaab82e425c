// Kerberos through MIT's GSS-API. Failures to log in are `error` (not_authenticated).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

struct gss_cred_id_struct;
struct gss_ctx_id_struct;
struct gss_name_struct;

namespace troupe::sasl {

/// A server's keys. The file is read for each ticket, so it may be replaced. For any thread.
class keytab {
public:
    /// Throws `error` (invalid_argument) if the file cannot be read or holds no key.
    explicit keytab(const std::string& path);
    keytab(const keytab&) = delete;
    keytab& operator=(const keytab&) = delete;
    ~keytab();

    /// As they were at the start. A ticket for any of the file's principals is accepted.
    const std::vector<std::string>& principals() const {
        return principals_;
    }

private:
    friend class kerberos_context;

    std::vector<std::string> principals_;
    gss_cred_id_struct* credentials_ = nullptr;
};

/// The pattern with the host, in lower case, in the place of `_HOST`.
std::string with_host(std::string pattern, std::string_view host);

/// One side of one login, and the session key that it yields. For one thread at a time.
class kerberos_context {
public:
    kerberos_context() = default;
    kerberos_context(const kerberos_context&) = delete;
    kerberos_context& operator=(const kerberos_context&) = delete;
    ~kerberos_context();

    /// A server's step: takes a ticket, bare or in SPNEGO. Returns the server's proof, which is
    /// empty unless the client asked for it. Blocks, on the keytab and the replay cache.
    std::string accept(const keytab& keys, std::string_view ticket);

    /// After `accept`, the client's principal.
    const std::string& client() const {
        return client_;
    }

    /// A client's first step, with the tickets that `kinit` left. `server` is a principal, in which
    /// `_HOST` stands for `host`, or the name of a service on it. Blocks, on the KDC.
    std::string present_ticket(const std::string& server, const std::string& host);

    /// A client's second step.
    void check_proof(std::string_view proof);

    void wrap(std::string_view plain, bool encrypted, std::string& packet);

    /// Throws `error` (invalid_argument) for a bad packet, or a clear one that must be encrypted.
    void unwrap(std::string_view packet, bool encrypted, std::string& plain);

private:
    std::string initiate(std::string_view answer, std::uint32_t expected);

    gss_ctx_id_struct* context_ = nullptr;
    gss_name_struct* server_name_ = nullptr;
    std::string client_;
    std::string server_;
};

} // namespace troupe::sasl
