// A node's Kerberos: its keys, its rules, and the thread that checks tickets. One serves all loops.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "actors/kerberos/options.hpp"
#include "actors/runtime/connection.hpp"
#include "actors/sasl/kerberos.hpp"
#include "actors/security/audit_log.hpp"
#include "protocol/model/principal.hpp"

namespace troupe {

class worker_pool;

class kerberos_service {
public:
    /// `host` is the node's advertised name. Throws `error` (invalid_argument) if the keytab has no
    /// key for the node's principal.
    kerberos_service(kerberos_options options, std::string_view host,
                     std::shared_ptr<security::audit_log> audit);
    ~kerberos_service();

    /// Drops the logins that wait, and fails later ones. Call it before any loop stops.
    void close();

    /// With the node's principal in full, and at least one realm.
    const kerberos_options& options() const {
        return options_;
    }

    security::audit_log& audit() const {
        return *audit_;
    }

    /// TLS protects the bytes already, so within it any level will do.
    sasl::protection least_protection(const connection& link) const;

    /// Runs `work` off the loops. `reply` runs later on the connection's loop, with what `work`
    /// returned or threw, or with `busy` if too many wait.
    void with_keys(const connection& link, std::function<std::string(const sasl::keytab&)> work,
                   callback<std::string> reply);

    /// The user whose ticket named `client`. Throws as `kerberos::short_name`.
    principal_ptr user_of(std::string_view client, const connection& link) const;

private:
    kerberos_options options_;
    sasl::keytab keys_;
    std::shared_ptr<security::audit_log> audit_;
    std::mutex mutex_;
    std::unique_ptr<worker_pool> workers_; ///< Under the mutex. Null once closed.
};

/// Null unless the connection's port takes Kerberos logins.
kerberos_service* kerberos_of(const connection& link);

/// As `kerberos::act_as`, by the rules of the connection's node. A refusal goes to the audit log.
principal_ptr act_as(const connection& link, principal_ptr who, std::string_view asked);

} // namespace troupe
