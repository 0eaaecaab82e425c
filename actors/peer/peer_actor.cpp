#include "actors/peer/peer_actor.hpp"

#include <algorithm>
#include <array>

#include "actors/peer/peer_address.hpp"
#include "actors/runtime/loop_actor.hpp"
#include "protocol/peer/codec.hpp"

namespace troupe::peer {

namespace {

constexpr std::chrono::milliseconds between_attempts{20};
constexpr std::size_t least_backlog_limit = 64 << 20;

/// One lane to one node. Between a failure and the next attempt to connect, its packets wait.
class outgoing_lane final : public session, public std::enable_shared_from_this<outgoing_lane> {
public:
    outgoing_lane(event_loop& loop, std::shared_ptr<switchboard> board,
                  std::shared_ptr<peer_address> host, node_id to, lane which)
        : loop_(loop), board_(std::move(board)), host_(std::move(host)), to_(to), lane_(which) {}

    /// Throws what `encode` does.
    void send(std::uint64_t catalog_version, const message& sent) {
        const std::size_t backlog = is_linked() ? link_->unsent() : waiting_.size();
        if (backlog > std::max(least_backlog_limit, board_->options.limits.max_request_size)) {
            drop();
        }
        if (!link_ && !resting_) {
            open();
        }
        encode(is_linked() ? link_->output() : waiting_, catalog_version, sent);
    }

    void drop() {
        if (is_linked()) {
            link_->abort("dropped");
        } else if (!waiting_.empty()) {
            waiting_ = std::string();
            board_->options.link_broke(to_);
        }
    }

    void close() {
        if (!std::exchange(waiting_, {}).empty()) {
            board_->options.link_broke(to_);
        }
        if (link_) {
            link_->close();
        }
    }

    std::size_t receive(std::string_view /*input*/) override {
        throw error(error_code::unsupported, "a node sends nothing back on a lane");
    }

    void closed(std::string_view /*reason*/) override {
        link_ = nullptr;
        rest();
        board_->options.link_broke(to_);
    }

private:
    bool is_linked() const {
        return link_ && link_->is_open();
    }

    void open() {
        const std::optional<endpoint>& where = host_->find();
        if (!where) {
            if (!host_->is_asking()) {
                drop();
            }
            rest();
            return;
        }
        const connection_options way{.tls = board_->options.tls, .tls_host = host_->name()};
        connect(loop_, *where, way, [this](connection_ptr link) {
            link_ = std::move(link);
            return shared_from_this();
        });
        encode(link_->output(), greeting{.cluster_id = board_->options.cluster_id,
                                         .from = board_->options.self,
                                         .started = board_->options.started,
                                         .to = to_,
                                         .lane = lane_,
                                         .serial = ++board_->connections_made});
        link_->send(std::exchange(waiting_, {}));
    }

    void rest() {
        resting_ = true;
        loop_.after(between_attempts, [weak = weak_from_this()] {
            if (const auto self = weak.lock()) {
                self->resting_ = false;
                if (!self->waiting_.empty()) {
                    self->open();
                }
            }
        });
    }

    event_loop& loop_;
    std::shared_ptr<switchboard> board_;
    std::shared_ptr<peer_address> host_;
    node_id to_;
    lane lane_;
    connection_ptr link_; ///< Kept until `closed`, so that there is one at a time.
    std::string waiting_;
    bool resting_ = false;
};

class peer_actor final : public loop_actor<> {
public:
    peer_actor(caf::actor_config& config, std::shared_ptr<switchboard> board, node_id id,
               const node_entry& node)
        : loop_actor(config), board_(std::move(board)), id_(id), started_(node.started) {
        const auto host = std::make_shared<peer_address>(
            loop(),
            host_and_port{node.host, static_cast<std::uint16_t>(peer_port + node.port_offset)});
        for (std::uint8_t index = 0; index < lane_count; ++index) {
            lanes_[index] = std::make_shared<outgoing_lane>(loop(), board_, host, id, lane{index});
        }
    }

    const char* name() const override {
        return "peer";
    }

    caf::behavior make_behavior() override {
        return {[this](const send_packet& packet) { carry(packet); },
                [this](const hang_up& /*message*/) {
                    for (const auto& each : lanes_) {
                        each->drop();
                    }
                }};
    }

    void on_exit() override {
        for (auto& each : lanes_) {
            std::exchange(each, nullptr)->close();
        }
        board_ = nullptr;
    }

private:
    /// A call or an answer that the wire cannot hold fails by itself.
    void carry(const send_packet& sent) {
        outgoing_lane& way = *lanes_[raw(lane_of(sent.message))];
        try {
            way.send(sent.catalog_version, sent.message);
        } catch (const troupe::error& failure) {
            if (const auto* asked = std::get_if<call>(&sent.message)) {
                board_->options.receive(
                    {id_, started_, sent.catalog_version, answer{asked->id, failure}});
            } else if (const auto* told = std::get_if<answer>(&sent.message)) {
                way.send(sent.catalog_version, answer{told->id, failure});
            } else {
                board_->options.link_broke(id_);
            }
        }
    }

    std::shared_ptr<switchboard> board_;
    node_id id_;
    stamp started_;
    std::array<std::shared_ptr<outgoing_lane>, lane_count> lanes_;
};

} // namespace

caf::actor spawn_peer_actor(runtime& loops, std::shared_ptr<switchboard> board, node_id id,
                            const node_entry& node) {
    return spawn_on<peer_actor>(loops, loops.loop(0), std::move(board), id, node);
}

} // namespace troupe::peer
