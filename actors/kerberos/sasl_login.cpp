#include "actors/kerberos/sasl_login.hpp"

#include <utility>
#include <vector>

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "actors/kerberos/delegation.hpp"
#include "actors/kerberos/names.hpp"
#include "actors/kerberos/service.hpp"
#include "actors/login/login_desk.hpp"
#include "actors/sasl/digest_md5.hpp"
#include "actors/sasl/gssapi.hpp"
#include "actors/security/secrets.hpp"
#include "protocol/model/wall_clock.hpp"

namespace troupe {
namespace {

class ticket_login final : public sasl_login {
public:
    ticket_login(connection_ptr link, kerberos_service& service, std::string_view wire,
                 sasl::protection least)
        : sasl_login(std::move(link), wire), service_(service), least_(least), mechanism_(least) {}

    /// A client that finds no level to its liking says nothing, and often hides the reason.
    ~ticket_login() override {
        if (awaits_choice_) {
            const error failure(error_code::not_authenticated,
                                fmt::format("the client left when it was asked for {} or more; see "
                                            "its hbase.rpc.protection, and kerberos_protection",
                                            sasl::name_of(least_)));
            link_->logins()->record_failure(*link_, wire_, mechanism_.client(), failure);
        }
    }

private:
    void advance(std::string_view response) override {
        awaits_choice_ = false;
        if (!who_) {
            accept(std::string(response));
        } else if (std::optional<std::string> challenge = mechanism_.step(response)) {
            awaits_choice_ = true;
            finish(sasl_step{std::move(challenge)});
        } else {
            finish(
                sasl_step{.who = kerberos::act_as(who_, mechanism_.acts_as(), service_.options()),
                          .agreed = mechanism_.agreed()});
        }
    }

    void accept(std::string ticket) {
        service_.with_keys(
            *link_,
            [this, ticket = std::move(ticket)](const sasl::keytab& keys) {
                return mechanism_.accept(keys, ticket);
            },
            [this, alive = shared_from_this()](const result<std::string>& challenge) {
                finish(attempt([&] {
                    sasl_step step{challenge.value()};
                    who_ = service_.user_of(mechanism_.client(), *link_);
                    return step;
                }));
            });
    }

    std::optional<std::string> claimed_user() const override {
        return mechanism_.client();
    }

    kerberos_service& service_;
    sasl::protection least_;
    sasl::gssapi_server mechanism_;
    principal_ptr who_;
    bool awaits_choice_ = false;
};

class token_login final : public sasl_login {
public:
    token_login(connection_ptr link, kerberos_service& service, std::string_view wire,
                std::function<catalog_ptr()> newest)
        : sasl_login(std::move(link), wire), newest_(std::move(newest)),
          mechanism_(service.least_protection(*link_),
                     absl::Base64Escape(security::random_bytes(nonce_size))) {}

private:
    static constexpr std::size_t nonce_size = 30;
    static constexpr std::chrono::milliseconds look_interval{100};
    static constexpr int most_looks = 20;

    void advance(std::string_view response) override {
        if (!std::exchange(challenged_, true)) {
            finish(sasl_step{mechanism_.challenge()});
            return;
        }
        if (!absl::Base64Unescape(mechanism_.read_response(response), &identifier_)) {
            checked_reader::throw_malformed();
        }
        claims_ = hbase::decode_token_identifier(identifier_);
        await_key(most_looks);
    }

    /// A key that another node has just made reaches this one within a few heartbeats.
    void await_key(int looks_left) {
        const catalog_ptr contents = newest_();
        if (looks_left == 0 || !kerberos::is_ahead(claims_, security_of(*contents))) {
            finish(attempt([&] { return verify(security_of(*contents)); }));
            return;
        }
        link_->loop().after(look_interval, [this, alive = shared_from_this(), looks_left] {
            if (link_->is_open()) {
                await_key(looks_left - 1);
            } else {
                finish(error(error_code::connection_lost, "the token is not from this cluster"));
            }
        });
    }

    sasl_step verify(const security_state& state) {
        std::string proof = mechanism_.verify(
            absl::Base64Escape(kerberos::password_of(state, identifier_, wall_clock())));
        return {std::move(proof),
                std::make_shared<principal>(principal{.user = claims_.user,
                                                      .address = link_->peer_address(),
                                                      .method = login_method::delegation_token,
                                                      .expires = claims_.expires}),
                mechanism_.agreed()};
    }

    std::optional<std::string> claimed_user() const override {
        return claims_.user;
    }

    std::function<catalog_ptr()> newest_;
    sasl::digest_server mechanism_;
    bool challenged_ = false;
    std::string identifier_;
    hbase::token_claims claims_;
};

class secret_login final : public sasl_login {
public:
    secret_login(connection_ptr link, std::string_view wire) : sasl_login(std::move(link), wire) {}

private:
    void advance(std::string_view response) override {
        // Whom to act as, the user, and the secret.
        const std::vector<std::string> parts = absl::StrSplit(
            absl::string_view(response.data(), response.size()), absl::MaxSplits('\0', 2));
        if (parts.size() != 3 || (!parts[0].empty() && parts[0] != parts[1])) {
            throw error(
                error_code::not_authenticated,
                "PLAIN takes a user and a password or a token, and no other user to act as");
        }
        link_->logins()->by_secret(
            link_, wire_, parts[1], parts[2],
            [this, alive = shared_from_this()](const result<principal_ptr>& who) {
                finish(attempt([&] { return sasl_step{.who = who.value()}; }));
            });
    }

    std::optional<std::string> claimed_user() const override {
        return std::nullopt;
    }
};

} // namespace

void sasl_login::take(std::string_view response, callback<sasl_step> reply) {
    const sasl_login_ptr alive = shared_from_this();
    reply_ = std::move(reply);
    link_->pause();
    try {
        advance(response);
    } catch (const error& failure) {
        finish(failure);
    }
}

void sasl_login::finish(result<sasl_step> step) {
    const bool failed = !step.ok();
    if (failed) {
        if (const std::optional<std::string> user = claimed_user()) {
            link_->logins()->record_failure(*link_, wire_, *user, step.error());
        }
    } else if (step.value().who) {
        link_->trust();
    }
    std::exchange(reply_, nullptr)(std::move(step));
    if (failed) {
        link_->close();
    } else {
        link_->resume();
    }
}

sasl_login_ptr make_ticket_login(connection_ptr link, kerberos_service& service,
                                 std::string_view wire, sasl::protection least) {
    return std::make_shared<ticket_login>(std::move(link), service, wire, least);
}

sasl_login_ptr make_token_login(connection_ptr link, kerberos_service& service,
                                std::string_view wire, std::function<catalog_ptr()> newest) {
    return std::make_shared<token_login>(std::move(link), service, wire, std::move(newest));
}

sasl_login_ptr make_secret_login(connection_ptr link, std::string_view wire) {
    return std::make_shared<secret_login>(std::move(link), wire);
}

} // namespace troupe
