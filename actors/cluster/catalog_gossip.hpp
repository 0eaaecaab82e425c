// Passes the catalog from node to node, so that none depends on the store or the coordinator for
// it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "actors/region/contact_book.hpp"
#include "protocol/model/peer.hpp"

namespace troupe {

class catalog_gossip {
public:
    /// Newer than any before.
    void add(catalog_ptr next);

    const catalog_ptr& newest() const {
        return recent_.back();
    }

    /// From the catalog before the newest.
    peer::catalog_news latest_news() const;

    /// For a node that has an older version, unless it has just been told.
    std::optional<peer::catalog_news> news_for(node_id node, std::uint64_t version,
                                               steady_time now);

    /// The catalog that the news gives, or null if it builds on one that is not at hand. Throws
    /// `error` if it is malformed.
    catalog_ptr apply(const peer::catalog_news& news) const;

private:
    catalog_ptr find(std::uint64_t version) const;
    peer::catalog_news news_since(std::uint64_t version) const;

    std::deque<catalog_ptr> recent_;
    std::map<node_id, steady_time> told_; ///< Of the newest.
};

} // namespace troupe
