#include "actors/client/engine/socket_channel.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace troupe::engine {

namespace {

constexpr std::chrono::milliseconds max_greeting_timeout{10'000};

/// The id of the node's greeting.
constexpr native::request_id greeting{};

} // namespace

class socket_channel::node_session final : public session {
public:
    node_session(socket_channel& owner, std::size_t endpoint_index)
        : owner_(owner), endpoint_index_(endpoint_index) {}

    std::size_t receive(std::string_view input) override {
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
        owner_.lost(endpoint_index_, timed_out_ ? "it does not answer" : reason);
    }

    void time_out() {
        timed_out_ = true;
        owner_.link_->close();
    }

private:
    std::size_t read_preface(std::string_view input) {
        const auto version = native::read_preface(input);
        if (version && *version != native::protocol_version) {
            throw error(error_code::unsupported,
                        fmt::format("it speaks version {} of the protocol, and this client {}",
                                    *version, native::protocol_version));
        }
        has_preface_ = version.has_value();
        return has_preface_ ? native::preface_size : 0;
    }

    socket_channel& owner_;
    std::size_t endpoint_index_;
    bool has_preface_ = false;
    bool timed_out_ = false;
};

socket_channel::socket_channel(event_loop& loop, std::string address,
                               std::vector<endpoint> endpoints, std::chrono::milliseconds timeout)
    : loop_(loop), address_(std::move(address)), endpoints_(std::move(endpoints)),
      greeting_timeout_(std::min(timeout, max_greeting_timeout)) {}

void socket_channel::open(callback<done> reply) {
    awaited_[greeting] = [reply = std::move(reply)](native::reply& arrived) {
        reply(std::holds_alternative<native::welcome>(arrived) ? result<done>()
                                                               : failure_in(arrived));
    };
    connect_to(0);
}

void socket_channel::close() {
    closed_ = true;
    if (link_) {
        link_->close();
    }
    fail_all(closed_error());
}

template <class Request, class Reply>
void socket_channel::exchange(const Request& request, callback<Reply> reply) {
    send([&](std::string& to, native::request_id id) { native::encode(to, id, request); },
         [reply = std::move(reply)](native::reply& arrived) {
             if (auto* expected = std::get_if<Reply>(&arrived)) {
                 reply(std::move(*expected));
             } else {
                 reply(failure_in(arrived));
             }
         });
}

void socket_channel::call(region_id region, std::span<const operation* const> operations,
                          callback<batch_reply> reply) {
    exchange(native::batch_view{region, operations}, std::move(reply));
}

void socket_channel::call(scan_request request, callback<scan_page> reply) {
    exchange(request, std::move(reply));
}

void socket_channel::call(aggregate_request request, callback<aggregate_totals> reply) {
    exchange(request, std::move(reply));
}

void socket_channel::call(const admin_request& request, callback<admin_reply> reply) {
    exchange(request, std::move(reply));
}

error socket_channel::failure_in(const native::reply& arrived) {
    const auto* failure = std::get_if<error>(&arrived);
    return failure != nullptr
               ? *failure
               : error(error_code::io_failed, "the node sent a reply of the wrong kind");
}

void socket_channel::send(const encoder& encode, handler reply) {
    do {
        last_id_ = successor(last_id_);
    } while (last_id_ == greeting || awaited_.contains(last_id_));

    try {
        if (closed_) {
            throw closed_error();
        }
        encode(greeted_ ? link_->output() : unsent_, last_id_);
    } catch (const error& failure) {
        loop_.post([reply = std::move(reply), failed = native::reply(failure)]() mutable {
            reply(failed);
        });
        return;
    }
    awaited_.emplace(last_id_, std::move(reply));
    if (!link_) {
        connect_to(0);
    }
}

void socket_channel::connect_to(std::size_t endpoint_index) {
    auto speaker = std::make_shared<node_session>(*this, endpoint_index);
    connect(loop_, endpoints_[endpoint_index], {}, [&](connection_ptr link) {
        link_ = std::move(link);
        native::append_preface(link_->output());
        return speaker;
    });
    loop_.after(greeting_timeout_, [this, attempt = std::weak_ptr(speaker)] {
        if (const auto waiting = attempt.lock(); waiting && !greeted_) {
            waiting->time_out();
        }
    });
}

void socket_channel::receive(native::request_id id, native::reply arrived) {
    if (!greeted_) {
        const auto* welcome = std::get_if<native::welcome>(&arrived);
        if (welcome == nullptr) {
            throw failure_in(arrived);
        }
        greeted_ = true;
        limits_ = welcome->limits;
        link_->send(std::exchange(unsent_, {}));
    }
    if (const auto waiting = awaited_.extract(id)) {
        waiting.mapped()(arrived);
    }
}

void socket_channel::lost(std::size_t endpoint_index, std::string_view reason) {
    link_.reset();
    ++generation_;
    if (std::exchange(greeted_, false)) {
        fail_all({error_code::connection_lost,
                  fmt::format("lost the connection to {} ({}); the request may have been applied",
                              address_, reason)});
    } else if (!closed_ && endpoint_index + 1 < endpoints_.size()) {
        connect_to(endpoint_index + 1);
    } else {
        fail_all({error_code::unavailable,
                  fmt::format("cannot reach a node at {} ({}); check the address, and that "
                              "`troupe serve` is running",
                              address_, reason)});
    }
}

void socket_channel::fail_all(const error& failure) {
    unsent_.clear();
    native::reply failed(failure);
    for (const auto& [id, reply] : std::exchange(awaited_, {})) {
        reply(failed);
    }
}

} // namespace troupe::engine
