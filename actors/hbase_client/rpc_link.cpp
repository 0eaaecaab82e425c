#include "actors/hbase_client/rpc_link.hpp"

#include <utility>

#include <fmt/core.h>

#include "protocol/hbase/directory.hpp"
#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {
namespace {

using namespace std::chrono_literals;

/// HBase's own default. A server drops a call that has waited this long without a word.
constexpr std::chrono::milliseconds call_timeout = 60s;

} // namespace

class rpc_link::server_session final : public session {
public:
    explicit server_session(rpc_link& owner) : owner_(owner) {}

    std::size_t receive(std::string_view input) override {
        if (owner_.login_) {
            return owner_.login_->receive(input);
        }
        if (input.size() < frame_length_size) {
            return 0;
        }
        checked_reader in(input);
        const std::size_t size = read_big_endian<std::uint32_t>(in);
        if (size > max_response_size) {
            throw error(error_code::too_large, "it does not speak HBase's RPC");
        }
        if (in.rest().size() < size) {
            return 0;
        }
        owner_.receive(decode_response(in.take(size)));
        return frame_length_size + size;
    }

    void closed(std::string_view reason) override {
        owner_.lost(reason);
    }

private:
    rpc_link& owner_;
};

rpc_link::rpc_link(event_loop& loop, std::string address, std::string_view service,
                   const link_settings& settings)
    : loop_(loop), address_(std::move(address)), service_(service), settings_(settings) {}

void rpc_link::close() {
    closed_ = true;
    lookup_.reset();
    if (link_) {
        link_->close();
    }
    fail_all(engine::channel::closed_error());
}

void rpc_link::send(const outgoing_call& call, handler reply) {
    if (closed_) {
        loop_.post(
            [reply = std::move(reply)] { reply({.failure = engine::channel::closed_error()}); });
        return;
    }
    write_call(link_ && !login_ ? link_->output() : unsent_, ++last_id_, call_timeout, call);
    awaited_.emplace(last_id_, awaited_call{std::move(reply)});
    watch();
    if (!link_ && !lookup_) {
        find_host();
    }
}

void rpc_link::find_host() {
    const auto host = attempt([&] { return parse_address(address_, hbase_rpc_port); });
    if (address_.empty() || !host.ok()) {
        loop_.post([this] {
            fail_all({error_code::unavailable,
                      fmt::format("HBase names no server for its {} at present", service_)});
        });
        return;
    }
    host_ = host.value().host;
    lookup_.emplace(loop_, host.value(), [this](const result<std::vector<endpoint>>& found) {
        lookup_.reset();
        if (found.ok()) {
            connect_to(found.value()[silent_attempts_ % found.value().size()]);
        } else {
            fail_all(found.error());
        }
    });
}

void rpc_link::connect_to(const endpoint& server) {
    connect(loop_, server, {.tls = settings_.tls, .tls_host = host_}, [this](connection_ptr link) {
        link_ = std::move(link);
        if (const client_login& given = settings_.login; given.kerberos.empty()) {
            link_->output() += simple_preamble;
            send_header(given.user);
        } else {
            login_.emplace(link_, given.kerberos, host_, settings_.tls != nullptr,
                           std::bind_front(&rpc_link::logged_in, this));
        }
        return std::make_shared<server_session>(*this);
    });
}

void rpc_link::logged_in(const result<done>& outcome) {
    if (outcome.ok()) {
        login_.reset();
        send_header({});
    } else {
        refusal_ = error(outcome.error().code(), fmt::format("cannot log in to HBase at {}: {}",
                                                             address_, outcome.error().what()));
        link_->close();
    }
}

void rpc_link::send_header(std::string_view user) {
    write_connection_header(link_->output(), user, service_);
    link_->send(std::exchange(unsent_, {}));
}

void rpc_link::receive(const response& answer) {
    heard_ = true;
    if (const auto waiting = awaited_.extract(answer.id)) {
        waiting.mapped().reply(answer);
    } else if (answer.failure) {
        refusal_ = error(error_code::unsupported,
                         fmt::format("the server at {} refuses this client: {}; if it needs "
                                     "Kerberos, give --hbase-kerberos",
                                     address_, answer.failure->what()));
        link_->abort("it has refused");
    }
}

void rpc_link::watch() {
    if (awaited_.empty() || std::exchange(watching_, true)) {
        return;
    }
    loop_.after(1s, [this] {
        watching_ = false;
        if (link_ && !awaited_.empty() &&
            std::chrono::steady_clock::now() - awaited_.begin()->second.sent > call_timeout) {
            link_->abort("it does not answer");
        }
        watch();
    });
}

void rpc_link::lost(std::string_view reason) {
    link_.reset();
    login_.reset();
    ++generation_;
    const bool was_up = std::exchange(heard_, false);
    if (const auto refusal = std::exchange(refusal_, std::nullopt)) {
        fail_all(*refusal);
    } else if (was_up) {
        fail_all({error_code::connection_lost,
                  fmt::format("lost the connection to HBase at {} ({})", address_, reason)});
    } else {
        ++silent_attempts_;
        fail_all({error_code::unavailable,
                  fmt::format("cannot reach HBase at {} ({}); check that it is running, and "
                              "whether it speaks TLS",
                              address_, reason)});
    }
}

void rpc_link::fail_all(const error& failure) {
    unsent_.clear();
    const response failed{.failure = failure};
    for (const auto& [id, call] : std::exchange(awaited_, {})) {
        call.reply(failed);
    }
}

} // namespace troupe::hbase
