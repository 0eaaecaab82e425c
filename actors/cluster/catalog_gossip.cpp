#include "actors/cluster/catalog_gossip.hpp"

#include <algorithm>

#include "protocol/model/schema_codec.hpp"

namespace troupe {

void catalog_gossip::add(catalog_ptr next) {
    constexpr std::size_t most_kept = 8;
    if (recent_.size() == most_kept || next->nodes.empty()) {
        recent_.erase(recent_.begin(), recent_.begin() + (recent_.empty() ? 0 : 1));
    }
    recent_.push_back(std::move(next));
    told_.clear();
}

catalog_ptr catalog_gossip::find(std::uint64_t version) const {
    const auto found = std::ranges::find(recent_, version, &catalog::version);
    return found == recent_.end() ? nullptr : *found;
}

peer::catalog_news catalog_gossip::news_since(std::uint64_t version) const {
    const catalog_ptr base = find(version);
    return base ? peer::catalog_news{version, encode_difference(*base, *newest())}
                : peer::catalog_news{0, encode_difference({}, *newest())};
}

peer::catalog_news catalog_gossip::latest_news() const {
    return news_since(recent_.size() > 1 ? recent_[recent_.size() - 2]->version : 0);
}

std::optional<peer::catalog_news> catalog_gossip::news_for(node_id node, std::uint64_t version,
                                                           steady_time now) {
    constexpr std::chrono::milliseconds time_to_arrive{150};
    const auto told = told_.find(node);
    if (version >= newest()->version ||
        (told != told_.end() && now - told->second < time_to_arrive)) {
        return std::nullopt;
    }
    told_[node] = now;
    return news_since(version);
}

catalog_ptr catalog_gossip::apply(const peer::catalog_news& news) const {
    const catalog_ptr base = news.base == 0 ? std::make_shared<catalog>() : find(news.base);
    return base ? std::make_shared<catalog>(apply_difference(*base, news.difference)) : nullptr;
}

} // namespace troupe
