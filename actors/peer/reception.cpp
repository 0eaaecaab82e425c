#include "actors/peer/reception.hpp"

#include <optional>

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "actors/runtime/tls_context.hpp"
#include "protocol/native/codec.hpp"

namespace troupe::peer {

namespace {

constexpr std::uint64_t max_greeting_size = 1 << 10;
constexpr std::uint64_t max_packet_size = std::uint64_t{4} << 30;
constexpr std::chrono::minutes between_warnings{1};

} // namespace

class reception::incoming_lane final : public session {
public:
    incoming_lane(std::shared_ptr<reception> owner, connection_ptr link)
        : owner_(std::move(owner)), link_(std::move(link)) {}

    std::size_t receive(std::string_view input) override {
        std::optional<packet> arrived;
        std::size_t size = 0;
        try {
            size = frame_size(input);
            if (size > 0 && hello_) {
                arrived = decode_packet(input.substr(0, size));
            } else if (size > 0) {
                const greeting hello = decode_greeting(input.substr(0, size));
                owner_->admit(hello, link_);
                hello_ = hello;
            }
        } catch (const refused_call& refused) {
            owner_->refuse_(hello_->from, {refused.id(), error(refused.code(), refused.what())});
        } catch (const error& fault) {
            owner_->warn(*link_, fault.what());
            link_->abort(fault.what());
        }
        if (arrived) {
            arrived->from = hello_->from;
            arrived->started = hello_->started;
            owner_->board_->options.receive(std::move(*arrived));
        }
        return size;
    }

    void closed(std::string_view reason) override {
        if (hello_) {
            owner_->ended(*hello_, link_);
        } else if (reason.starts_with(tls_failure)) {
            owner_->warn(*link_, reason);
        }
    }

private:
    /// Zero until the frame is whole.
    std::size_t frame_size(std::string_view input) const {
        const auto header = native::frame_header::read(input);
        if (header && header->frame_size() > (hello_ ? max_packet_size : max_greeting_size)) {
            throw error(error_code::unsupported, "it does not speak the protocol between nodes");
        }
        return header && header->frame_size() <= input.size() ? header->frame_size() : 0;
    }

    std::shared_ptr<reception> owner_;
    connection_ptr link_;
    std::optional<greeting> hello_;
};

std::shared_ptr<session> reception::accept(connection_ptr link) {
    return std::make_shared<incoming_lane>(shared_from_this(), std::move(link));
}

void reception::hang_up(node_id node, stamp started_before) {
    for (auto each = lanes_.lower_bound({node, lane{}});
         each != lanes_.end() && each->first.first == node; ++each) {
        if (each->second.link && each->second.started < started_before) {
            each->second.link->abort("dropped");
        }
    }
}

void reception::admit(const greeting& hello, const connection_ptr& link) {
    const peer_network_options& options = board_->options;
    if (hello.version != protocol_version) {
        throw error(
            error_code::unsupported,
            fmt::format("it speaks version {} of the protocol between nodes, and this node {}",
                        hello.version, protocol_version));
    }
    if (hello.cluster_id != options.cluster_id) {
        throw error(error_code::invalid_argument,
                    fmt::format("it belongs to another cluster, {}", quote(hello.cluster_id)));
    }
    newest_connection& newest = lanes_[{hello.from, hello.lane}];
    if (hello.to != options.self ||
        std::pair(hello.started, hello.serial) <= std::pair(newest.started, newest.serial)) {
        // Meant for a node that had this address before, or overtaken: neither is a fault.
        link->abort("out of date");
        return;
    }
    const connection_ptr older = std::exchange(newest, {hello.started, hello.serial, link}).link;
    if (older) {
        older->abort("replaced");
        options.link_broke(hello.from);
    }
}

void reception::ended(const greeting& hello, const connection_ptr& link) {
    if (connection_ptr& newest = lanes_.at({hello.from, hello.lane}).link; newest == link) {
        newest = nullptr;
        board_->options.link_broke(hello.from);
    }
}

void reception::warn(const connection& link, std::string_view fault) {
    if (const auto now = std::chrono::steady_clock::now(); now >= next_warning_) {
        next_warning_ = now + between_warnings;
        spdlog::warn("closed the connection from {} on the port for nodes: {}", link.peer_address(),
                     fault);
    }
}

} // namespace troupe::peer
