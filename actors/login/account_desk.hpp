// The login desk of a node, which checks secrets against the accounts in the catalog.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "actors/login/login_desk.hpp"
#include "actors/login/password_memory.hpp"
#include "protocol/model/catalog.hpp"

namespace troupe {

class worker_pool;

namespace security {
class audit_log;
}

class account_desk final : public login_desk {
public:
    /// `newest` is called on any thread. `home` runs until `close`.
    account_desk(std::function<catalog_ptr()> newest, event_loop& home,
                 std::shared_ptr<security::audit_log> audit);
    ~account_desk() override;

    /// Fails the logins that wait for a hash, and later ones. Call it off the loops, before any of
    /// them stops.
    void close();

    principal_ptr by_certificate(connection& link) override;
    void by_secret(connection_ptr link, std::string_view wire, std::string user, std::string secret,
                   callback<principal_ptr> reply) override;
    void record_failure(const connection& link, std::string_view wire, std::string_view user,
                        const error& failure) override;

private:
    struct applicant {
        connection_ptr link;
        std::string_view wire;
        std::string user;
        callback<principal_ptr> reply;
    };

    void check_password(applicant asking, std::string password);
    void settle(const password_attempt& tried, const result<bool>& is_right);
    void answer(applicant asking, result<principal_ptr> who);

    std::function<catalog_ptr()> newest_;
    event_loop& home_;
    std::shared_ptr<security::audit_log> audit_;
    std::string salt_;

    std::mutex mutex_;
    password_memory memory_;
    std::map<std::string, std::vector<applicant>> waiting_; ///< By fingerprint, for one hash.
    std::unique_ptr<worker_pool> hashers_;                  ///< Null once closed.
};

} // namespace troupe
