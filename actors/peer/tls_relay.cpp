#include "actors/peer/tls_relay.hpp"

#include <chrono>
#include <optional>
#include <utility>

#include <spdlog/spdlog.h>

#include "actors/runtime/side_call.hpp"
#include "actors/runtime/tls_context.hpp"

namespace troupe {

namespace {

constexpr std::size_t max_backlog = 1 << 20;
constexpr std::chrono::minutes between_warnings{1};

struct destination {
    host_and_port server;
    std::shared_ptr<tls_context> tls;
    tls_relay::resolver resolve;
    std::size_t next_address = 0;
    std::chrono::steady_clock::time_point next_warning{};

    void warn(std::string_view reason) {
        if (const auto now = std::chrono::steady_clock::now(); now >= next_warning) {
            next_warning = now + between_warnings;
            spdlog::warn("cannot reach {}:{}: {}", server.host, server.port, reason);
        }
    }
};

/// Passes what one connection receives to the other.
class one_way final : public session {
public:
    one_way(std::shared_ptr<destination> target, connection_ptr accepted)
        : target_(std::move(target)), from_(std::move(accepted)) {}

    /// For the side of the server, which was called at that one of its addresses.
    one_way(std::shared_ptr<destination> target, connection_ptr from, connection_ptr to,
            std::size_t address)
        : target_(std::move(target)), from_(std::move(from)), to_(std::move(to)),
          address_(address) {}

    /// For the accepted side: makes the other connection, and takes no input until then.
    void dial() {
        from_->pause();
        lookup_.emplace(
            from_->loop(),
            std::bind_front(target_->resolve, target_->server.host, target_->server.port),
            [this](const result<std::vector<endpoint>>& found) {
                if (found.ok()) {
                    connect_to(found.value());
                } else {
                    target_->warn(found.error().what());
                    from_->close();
                }
            });
    }

    std::size_t receive(std::string_view input) override {
        if (address_) {
            target_->next_address = *address_;
        }
        to_->output() += input;
        if (to_->unsent() > max_backlog) {
            from_->pause();
            to_->when_drained([from = from_] { from->resume(); });
        }
        return input.size();
    }

    void closed(std::string_view reason) override {
        lookup_.reset();
        if (reason.starts_with(tls_failure)) {
            target_->warn(reason);
        }
        if (to_) {
            to_->close();
        }
    }

private:
    void connect_to(const std::vector<endpoint>& addresses) {
        const std::size_t chosen = target_->next_address++ % addresses.size();
        connect(from_->loop(), addresses[chosen],
                {.tls = target_->tls, .tls_host = target_->server.host},
                [this, chosen](connection_ptr link) {
                    to_ = link;
                    return std::make_shared<one_way>(target_, std::move(link), from_, chosen);
                });
        from_->resume();
    }

    std::shared_ptr<destination> target_;
    connection_ptr from_;
    connection_ptr to_;
    std::optional<std::size_t> address_;
    std::optional<side_call> lookup_;
};

} // namespace

std::uint16_t tls_relay::open(host_and_port server) {
    const auto target =
        std::make_shared<destination>(destination{std::move(server), tls_, resolve_});
    ports_.push_back(
        std::make_unique<listener>(thread_, listener_options{}, [target](connection_ptr link) {
            auto accepted = std::make_shared<one_way>(target, std::move(link));
            accepted->dial();
            return accepted;
        }));
    return ports_.back()->port();
}

} // namespace troupe
