#include "actors/client/engine/node_link.hpp"

#include <fmt/core.h>

#include "actors/client/engine/channel.hpp"
#include "actors/sasl/kerberos.hpp"

namespace troupe::engine {

namespace {

constexpr const char* no_answer = "it does not answer";

constexpr char tls_alert = '\x15';

/// The id of the node's greeting.
constexpr native::request_id greeting{};

} // namespace

class node_link::node_session final : public session {
public:
    node_session(node_link& owner, std::size_t endpoint_index)
        : owner_(owner), endpoint_index_(endpoint_index) {}

    std::size_t receive(std::string_view input) override {
        owner_.heard_ = true;
        if (!has_preface_) {
            return read_preface(input);
        }
        const auto header = native::frame_header::read(input);
        if (!header || input.size() < header->frame_size()) {
            return 0;
        }
        owner_.receive(header->id, native::decode_reply(input.substr(0, header->frame_size())));
        return header->frame_size();
    }

    void closed(std::string_view reason) override {
        owner_.lost(endpoint_index_, reason);
    }

private:
    std::size_t read_preface(std::string_view input) {
        if (input.starts_with(tls_alert)) {
            throw error(error_code::unsupported,
                        std::string(tls_failure) + "it takes only TLS; give --client-file or --ca");
        }
        const auto version = native::read_preface(input);
        if (version && *version != native::protocol_version) {
            throw error(error_code::unsupported,
                        fmt::format("it speaks version {} of the protocol, and this client {}",
                                    *version, native::protocol_version));
        }
        has_preface_ = version.has_value();
        return has_preface_ ? native::preface_size : 0;
    }

    node_link& owner_;
    std::size_t endpoint_index_;
    bool has_preface_ = false;
};

node_link::node_link(event_loop& loop, std::string address, const link_security& security,
                     std::chrono::milliseconds greeting_timeout, hooks events)
    : loop_(loop), address_(std::move(address)),
      host_(parse_address(address_, native::default_port)), security_(security),
      greeting_timeout_(greeting_timeout), hooks_(std::move(events)) {}

void node_link::abandon() {
    if (link_) {
        link_->abort(no_answer);
    } else if (lookup_) {
        lookup_.reset();
        lost(0, "its name does not resolve in time");
    }
}

void node_link::close() {
    closed_ = true;
    lookup_.reset();
    if (link_) {
        link_->close();
    }
    fail_all(channel::closed_error());
}

error node_link::failure_in(const native::reply& arrived) {
    const auto* failure = std::get_if<error>(&arrived);
    return failure != nullptr
               ? *failure
               : error(error_code::io_failed, "the node sent a reply of the wrong kind");
}

void node_link::send(const encoder& encode, handler reply) {
    do {
        last_id_ = successor(last_id_);
    } while (last_id_ == greeting || awaited_.contains(last_id_));

    try {
        if (closed_) {
            throw channel::closed_error();
        }
        encode(greeted_ ? link_->output() : unsent_, last_id_);
    } catch (const error& failure) {
        loop_.post([reply = std::move(reply), failed = native::reply(failure)]() mutable {
            reply(failed);
        });
        return;
    }
    awaited_.emplace(last_id_, std::move(reply));
    if (link_ || lookup_) {
        return;
    }
    if (endpoints_.empty()) {
        find_host();
    } else {
        connect_to(0);
    }
}

void node_link::find_host() {
    lookup_.emplace(loop_, host_, [this](result<std::vector<endpoint>> found) {
        lookup_.reset();
        if (found.ok()) {
            endpoints_ = std::move(found).value();
            connect_to(0);
        } else {
            hooks_.lost();
            fail_all(found.error());
        }
    });
}

void node_link::connect_to(std::size_t endpoint_index) {
    auto speaker = std::make_shared<node_session>(*this, endpoint_index);
    has_shown_login_ = false;
    if (security_.tls) {
        // Files that are half replaced are read again next time.
        attempt([&] { return security_.tls->reload(); });
    }
    const connection_options way{.tls = security_.tls, .tls_host = host_.host};
    connect(loop_, endpoints_[endpoint_index], way, [&](connection_ptr link) {
        link_ = std::move(link);
        native::append_preface(link_->output());
        return speaker;
    });
    loop_.after(greeting_timeout_, [this, attempt = std::weak_ptr(speaker)] {
        if (!attempt.expired() && !greeted_) {
            abandon();
        }
    });
}

void node_link::receive(native::request_id id, native::reply arrived) {
    if (!greeted_) {
        const auto* welcome = std::get_if<native::welcome>(&arrived);
        if (welcome == nullptr) {
            log_in(failure_in(arrived));
            return;
        }
        hooks_.greeted(*welcome);
        greeted_ = true;
        refusal_.reset();
        node_ = welcome->node;
        link_->send(std::exchange(unsent_, {}));
    }
    if (const auto waiting = awaited_.extract(id)) {
        waiting.mapped()(arrived);
    }
}

/// Throws `error` unless the node wants a login and may have ours.
void node_link::log_in(const error& demand) {
    std::string reason = demand.what();
    if (demand.code() == error_code::not_authenticated && security_.login &&
        !std::exchange(has_shown_login_, true)) {
        if (!link_->transport().is_private()) {
            reason =
                "a password, a token or a ticket is not sent in plain text; give --ca or --tls";
        } else if (security_.kerberos.empty()) {
            native::encode(link_->output(), *security_.login);
            return;
        } else {
            present_ticket();
            return;
        }
    }
    refusal_ = error(demand.code(), fmt::format("cannot log in at {}: {}", address_, reason));
    throw error(*refusal_);
}

void node_link::present_ticket() {
    ticket_.emplace(
        loop_,
        [server = security_.kerberos, host = host_.host] {
            return sasl::kerberos_context().present_ticket(server, host);
        },
        [this](result<std::string> ticket) {
            if (ticket.ok()) {
                native::encode(link_->output(), native::login{.ticket = std::move(ticket).value()});
            } else {
                refusal_ = ticket.error();
                link_->close();
            }
        });
}

error node_link::failure_to_reach(std::string_view reason) const {
    const char* const advice = reason.starts_with(tls_failure)
                                   ? "check the address and the certificates"
                                   : "check the address, and that `troupe serve` is running";
    return {error_code::unavailable,
            fmt::format("cannot reach a node at {} ({}); {}", address_, reason, advice)};
}

void node_link::lost(std::size_t endpoint_index, std::string_view reason) {
    link_.reset();
    ticket_.reset();
    if (!greeted_ && reason.starts_with(tls_failure)) {
        refusal_ = failure_to_reach(reason);
    }
    if (std::exchange(greeted_, false)) {
        ++generation_;
        hooks_.lost();
        fail_all({error_code::connection_lost,
                  fmt::format("lost the connection to {} ({}); the request may have been applied",
                              address_, reason)});
    } else if (!closed_ && endpoint_index + 1 < endpoints_.size()) {
        connect_to(endpoint_index + 1);
    } else {
        endpoints_.clear();
        hooks_.lost();
        fail_all(std::exchange(refusal_, std::nullopt).value_or(failure_to_reach(reason)));
    }
}

void node_link::fail_all(const error& failure) {
    unsent_.clear();
    native::reply failed(failure);
    for (const auto& [id, reply] : std::exchange(awaited_, {})) {
        reply(failed);
    }
}

} // namespace troupe::engine
