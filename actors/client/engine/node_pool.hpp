// A client's links: to the addresses that it was given, and to the nodes that those have told of.
// It gives up a link whose node is silent, but only once another node answers.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "actors/client/client.hpp"
#include "actors/client/engine/watched_link.hpp"

namespace troupe::engine {

/// Divides a list at its commas. Throws `error` if an address is malformed.
std::vector<std::string> seed_addresses(std::string_view list);

class node_pool {
public:
    /// Links keep their numbers for as long as the pool lasts.
    using link_number = std::size_t;

    node_pool(event_loop& loop, const client_options& options, link_security security);

    /// Answers when a node has named the cluster's members, or no address has answered.
    void open(callback<done> reply);

    /// The responsive link to that node. Without one, it sets about getting one for later.
    std::optional<link_number> link_to(node_id node);

    /// For what any node can serve. It stays the same until it is lost or distrusted.
    link_number any_link();

    void distrust(link_number number);

    /// For a node that may be cut off from its cluster: `any_link` passes it over while another
    /// is responsive, however often that one is distrusted.
    void shun(link_number number);

    template <class Request, class Reply>
    void exchange(link_number number, const Request& request, callback<Reply> reply) {
        links_[number].link().exchange(request, std::move(reply));
        watch();
    }

    std::uint64_t generation(link_number number) const {
        return links_[number].link().generation();
    }

    /// As a node last stated them.
    const request_limits& limits() const {
        return limits_;
    }

    void close();

    bool closed() const {
        return closed_;
    }

private:
    link_number link_at(const std::string& address);
    void greeted(const native::welcome& greeting);
    void ask_for_members();
    void learn(const std::vector<native::member>& members);
    void dial_some();

    void watch();
    void tick();

    event_loop& loop_;
    link_security security_;
    std::chrono::milliseconds greeting_timeout_;
    std::chrono::milliseconds tick_;
    request_limits limits_;
    std::string cluster_id_;

    std::deque<watched_link> links_; ///< The seeds come first.
    std::size_t seeds_ = 0;
    std::map<std::string, link_number> by_address_;
    std::map<node_id, link_number> members_;
    std::vector<link_number> preferred_; ///< The seeds and the members, the last distrusted last.
    std::set<link_number> shunned_;

    std::chrono::steady_clock::time_point members_due_;
    bool watching_ = false;
    bool closed_ = false;
};

} // namespace troupe::engine
