#include "actors/gateway/thrift/login.hpp"

#include <fmt/core.h>

#include "actors/kerberos/sasl_login.hpp"
#include "actors/kerberos/service.hpp"
#include "actors/login/login_desk.hpp"
#include "actors/sasl/gssapi.hpp"
#include "protocol/model/bytes.hpp"

namespace troupe::thrift {
namespace {

constexpr std::string_view wire_name = "thrift";

/// A login's messages are one of these, a 32-bit length and the bytes. The first names the
/// mechanism. After the last, all bytes travel in packets.
enum class status : char { start = 1, ok = 2, bad = 3, complete = 5 };

/// Nothing until enough has come to tell. A frame of 16 MiB starts alike, but its fifth byte is no
/// length of a mechanism's name.
std::optional<bool> opens_with_login(std::string_view input) {
    constexpr std::string_view opening("\1\0\0\0", 4);
    constexpr char longest_name = 20;
    if (input.size() <= opening.size()) {
        return opening.starts_with(input) ? std::nullopt : std::optional(false);
    }
    const char length = input[opening.size()];
    return input.starts_with(opening) && length > 0 && length <= longest_name;
}

class login_session final : public session, public std::enable_shared_from_this<login_session> {
public:
    login_session(connection_ptr link, std::size_t max_request_size, session_maker make_next)
        : link_(std::move(link)), max_request_size_(max_request_size),
          make_next_(std::move(make_next)) {}

    std::size_t receive(std::string_view input) override {
        if (next_) {
            return next_->receive(input);
        }
        const std::optional<bool> logs_in = login_ ? true : opens_with_login(input);
        if (!logs_in) {
            return 0;
        }
        if (*logs_in) {
            return negotiate(input);
        }
        next_ = make_next_(identify_without_sasl());
        return next_->receive(input);
    }

    void closed(std::string_view reason) override {
        if (next_) {
            next_->closed(reason);
        }
    }

private:
    result<principal_ptr> identify_without_sasl() const {
        login_desk* const desk = link_->logins();
        if (desk == nullptr) {
            return principal_ptr();
        }
        if (principal_ptr who = desk->by_certificate(*link_)) {
            return who;
        }
        const error refusal(error_code::not_authenticated,
                            fmt::format("authentication is required: use Thrift's SASL transport "
                                        "with {}, or a user's certificate",
                                        mechanisms()));
        desk->record_failure(*link_, wire_name, {}, refusal);
        return refusal;
    }

    std::string_view mechanisms() const {
        return kerberos_of(*link_) != nullptr ? "GSSAPI or PLAIN" : "PLAIN";
    }

    std::size_t negotiate(std::string_view input) {
        try {
            std::string_view rest = input.substr(1);
            const auto message = sasl::take_packet(rest, max_sasl_message_size);
            if (message) {
                take(static_cast<status>(input.front()), *message);
            }
            return message ? input.size() - rest.size() : 0;
        } catch (const error& failure) {
            send(status::bad, failure.what());
            throw;
        }
    }

    void take(status kind, std::string_view message) {
        if (!login_) {
            login_ = choose(message);
        } else if (kind == status::ok || kind == status::complete) {
            login_->take(message, std::bind_front(&login_session::answer, shared_from_this()));
        } else {
            link_->close();
        }
    }

    sasl_login_ptr choose(std::string_view mechanism) const {
        if (link_->logins() == nullptr) {
            throw error(error_code::unsupported, "this node takes no logins; connect without SASL");
        }
        kerberos_service* const service = kerberos_of(*link_);
        if (mechanism == sasl::gssapi_mechanism && service != nullptr) {
            return make_ticket_login(link_, *service, wire_name, service->least_protection(*link_));
        }
        if (mechanism == "PLAIN") {
            return make_secret_login(link_, wire_name);
        }
        throw error(error_code::unsupported,
                    fmt::format("this node has no SASL mechanism {}; use {}", quote(mechanism),
                                mechanisms()));
    }

    void answer(result<sasl_step> outcome) {
        if (!outcome.ok()) {
            send(status::bad, outcome.error().what());
            return;
        }
        sasl_step& step = outcome.value();
        send(step.who ? status::complete : status::ok, step.challenge.value_or(""));
        if (step.who && link_->is_open()) {
            login_ = nullptr;
            link_->wrap(
                std::make_unique<sasl::packet_stage>(std::move(step.agreed), max_request_size_));
            next_ = make_next_(std::move(step.who));
        }
    }

    void send(status kind, std::string_view message) {
        link_->output() += static_cast<char>(kind);
        sasl::append_packet(link_->output(), message);
    }

    connection_ptr link_;
    std::size_t max_request_size_;
    session_maker make_next_;
    sasl_login_ptr login_;
    std::shared_ptr<session> next_;
};

} // namespace

std::shared_ptr<session> make_login_session(connection_ptr link, std::size_t max_request_size,
                                            session_maker make_next) {
    return std::make_shared<login_session>(std::move(link), max_request_size, std::move(make_next));
}

} // namespace troupe::thrift
