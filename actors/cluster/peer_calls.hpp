// The calls that this node has made to others, until they are answered or may have been lost.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include "protocol/model/peer.hpp"

namespace troupe {

class peer_calls {
public:
    /// An answer to an earlier process must not be taken for one to this.
    explicit peer_calls(stamp started) : last_id_(static_cast<std::uint64_t>(raw(started)) << 20) {}

    /// Returns the id to send the call under.
    template <class Reply>
    std::uint64_t expect(node_id from, callback<Reply> reply) {
        awaited_[from][++last_id_] = [reply = std::move(reply)](peer::answer answer) {
            if (auto* value = std::get_if<Reply>(&answer.reply)) {
                reply(std::move(*value));
            } else if (const auto* failure = std::get_if<error>(&answer.reply)) {
                reply(*failure);
            } else {
                reply(error(error_code::connection_lost, "another node gave the wrong answer"));
            }
        };
        return last_id_;
    }

    void receive(node_id from, peer::answer answer) {
        if (const auto found = awaited_[from].extract(answer.id)) {
            found.mapped()(std::move(answer));
        }
    }

    void fail_all(node_id node, const error& reason) {
        if (const auto lost = awaited_.extract(node)) {
            for (const auto& [id, reply] : lost.mapped()) {
                reply({id, reason});
            }
        }
    }

private:
    std::uint64_t last_id_;
    std::map<node_id, std::map<std::uint64_t, std::function<void(peer::answer)>>> awaited_;
};

} // namespace troupe
