// The connections on which other nodes send to this one. Used on the first loop.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string_view>

#include "actors/peer/peer_actor.hpp"
#include "actors/runtime/connection.hpp"
#include "protocol/peer/codec.hpp"

namespace troupe::peer {

/// Of each sender's lane it hears only the newest connection, so that packets keep their order.
class reception : public std::enable_shared_from_this<reception> {
public:
    using answer_sender = std::function<void(node_id, answer)>;

    /// `refuse` sends the answer to a call whose request could not be read.
    reception(std::shared_ptr<switchboard> board, answer_sender refuse)
        : board_(std::move(board)), refuse_(std::move(refuse)) {}

    std::shared_ptr<session> accept(connection_ptr link);

    /// Drops the connections from the node's incarnations before that one.
    void hang_up(node_id node, stamp started_before = latest_stamp);

private:
    class incoming_lane;

    struct newest_connection {
        stamp started{};
        std::uint64_t serial = 0;
        connection_ptr link; ///< Null once it has ended.
    };

    /// Throws `error` if the connection is not to be heard.
    void admit(const greeting& hello, const connection_ptr& link);
    void ended(const greeting& hello, const connection_ptr& link);
    void warn(const connection& link, std::string_view fault);

    std::shared_ptr<switchboard> board_;
    answer_sender refuse_;
    std::map<std::pair<node_id, lane>, newest_connection> lanes_;
    std::chrono::steady_clock::time_point next_warning_;
};

} // namespace troupe::peer
