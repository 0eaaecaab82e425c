#include "actors/gateway/native/greeting.hpp"

#include "actors/kerberos/negotiate.hpp"
#include "actors/kerberos/service.hpp"
#include "actors/login/login_desk.hpp"
#include "protocol/native/codec.hpp"

namespace troupe {

std::size_t native_greeting::receive(std::string_view input) {
    return has_preface_ ? take_login(input) : take_preface(input);
}

std::size_t native_greeting::take_preface(std::string_view input) {
    const auto version = native::read_preface(input);
    if (!version) {
        return 0;
    }
    has_preface_ = true;
    native::append_preface(link_->output());
    login_desk* desk = link_->logins();
    if (*version != native::protocol_version) {
        link_->close();
    } else if (desk == nullptr) {
        welcome_(std::make_shared<principal>(principal{.address = link_->peer_address()}));
    } else if (principal_ptr who = desk->by_certificate(*link_)) {
        welcome_(std::move(who));
    } else {
        native::encode(link_->output(), {},
                       error(error_code::not_authenticated,
                             "the node needs a login; give a user's certificate, a password or a "
                             "token, as --client-file does"));
    }
    return native::preface_size;
}

std::size_t native_greeting::take_login(std::string_view input) {
    const auto header = native::frame_header::read(input);
    if (header && header->frame_size() > native::max_login_frame) {
        refuse({error_code::not_authenticated, "that is too long for a login"});
        return 0;
    }
    if (!header || input.size() < header->frame_size()) {
        return 0;
    }
    auto shown =
        attempt([&] { return native::decode_login(input.substr(0, header->frame_size())); });
    if (!shown.ok()) {
        refuse({error_code::not_authenticated, "log in before any request"});
        return 0;
    }
    link_->pause();
    check(std::move(shown).value(), alive_.guard([this](const result<principal_ptr>& who) {
        if (!who.ok()) {
            refuse(who.error());
        } else if (link_->is_open()) {
            welcome_(who.value());
            link_->resume();
        }
    }));
    return header->frame_size();
}

void native_greeting::check(native::login shown, callback<principal_ptr> reply) {
    constexpr std::string_view wire = "native";
    if (shown.ticket.empty()) {
        link_->logins()->by_secret(link_, wire, std::move(shown.user), std::move(shown.secret),
                                   std::move(reply));
    } else if (kerberos_of(*link_) != nullptr && link_->transport().is_private()) {
        log_in_by_ticket(link_, wire, std::move(shown.ticket),
                         [reply = std::move(reply)](const result<ticket_outcome>& outcome) {
                             reply(attempt([&] { return outcome.value().who; }));
                         });
    } else {
        const error refusal(
            error_code::not_authenticated,
            "a ticket is taken only by a node with Kerberos, over TLS or on loopback");
        link_->logins()->record_failure(*link_, wire, {}, refusal);
        reply(refusal);
    }
}

void native_greeting::refuse(const error& failure) {
    native::encode(link_->output(), {}, failure);
    link_->close();
}

} // namespace troupe
