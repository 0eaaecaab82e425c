#include "actors/kerberos/service.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "actors/kerberos/names.hpp"
#include "actors/login/login_desk.hpp"
#include "actors/node/worker_pool.hpp"
#include "protocol/model/bytes.hpp"

namespace troupe {
namespace {

/// Each holds a ticket of at most 64 KiB.
constexpr std::size_t max_waiting_logins = 1024;

std::string find_principal(const std::string& wanted, const sasl::keytab& keys) {
    const auto found = std::ranges::find_if(keys.principals(), [&](const std::string& name) {
        return name == wanted || name.starts_with(wanted + "@");
    });
    if (found == keys.principals().end()) {
        throw error(error_code::invalid_argument,
                    fmt::format("the keytab has no key for {}, only for {}; set advertise or "
                                "kerberos_principal to match",
                                quote(wanted),
                                printable(fmt::to_string(fmt::join(keys.principals(), ", ")))));
    }
    return *found;
}

} // namespace

kerberos_service::kerberos_service(kerberos_options options, std::string_view host,
                                   std::shared_ptr<security::audit_log> audit)
    : options_(std::move(options)), keys_(options_.keytab), audit_(std::move(audit)),
      workers_(std::make_unique<worker_pool>("kerberos", 1)) {
    options_.principal = find_principal(sasl::with_host(options_.principal, host), keys_);
    if (options_.realms.empty()) {
        options_.realms.push_back(options_.principal.substr(options_.principal.rfind('@') + 1));
    }
}

kerberos_service::~kerberos_service() = default;

void kerberos_service::close() {
    const std::scoped_lock lock(mutex_);
    workers_.reset();
}

sasl::protection kerberos_service::least_protection(const connection& link) const {
    return link.transport().encrypted ? sasl::protection::authentication : options_.protection;
}

void kerberos_service::with_keys(const connection& link,
                                 std::function<std::string(const sasl::keytab&)> work,
                                 callback<std::string> reply) {
    const std::scoped_lock lock(mutex_);
    if (!workers_ || workers_->backlog() >= max_waiting_logins) {
        link.loop().post([reply = std::move(reply)] {
            reply(error(error_code::busy,
                        "the node can take no more Kerberos logins now; try again"));
        });
        return;
    }
    const auto value = std::make_shared<std::string>();
    workers_->run([this, value, work = std::move(work)] { *value = work(keys_); }, link.loop(),
                  [value, reply = std::move(reply)](const result<done>& outcome) {
                      reply(outcome.ok() ? result<std::string>(std::move(*value))
                                         : outcome.error());
                  });
}

principal_ptr kerberos_service::user_of(std::string_view client, const connection& link) const {
    return std::make_shared<principal>(
        principal{.user = kerberos::short_name(client, options_.realms),
                  .address = link.peer_address(),
                  .method = login_method::kerberos});
}

kerberos_service* kerberos_of(const connection& link) {
    return link.logins() != nullptr ? link.logins()->kerberos.get() : nullptr;
}

principal_ptr act_as(const connection& link, principal_ptr who, std::string_view asked) {
    const kerberos_service* const service = kerberos_of(link);
    if (service == nullptr) {
        return kerberos::act_as(std::move(who), asked, {});
    }
    try {
        return kerberos::act_as(who, asked, service->options());
    } catch (const error& refusal) {
        service->audit().refused(*who, "act_as", refusal);
        throw;
    }
}

} // namespace troupe
