#include "persistence/segment/block_supply.hpp"

namespace troupe {

void block_order::fetch() {
    for (item& each : items) {
        // Another read may have fetched it since the order was made.
        each.fetched = each.source->shelf().find(each.number);
        if (!each.fetched) {
            each.fetched = each.source->read_block(each.number);
            if (each.cache && each.displace) {
                each.source->shelf().insert(each.number, each.fetched);
            } else if (each.cache) {
                each.source->shelf().offer(each.number, each.fetched);
            }
        }
    }
}

void fetched_blocks::add(const block_order& order) {
    for (const block_order::item& each : order.items) {
        blocks_[{each.source->id(), each.number}] = each.fetched;
    }
}

block_ptr fetched_blocks::find(segment_id source, std::uint32_t number, bool take) {
    const auto found = blocks_.find({source, number});
    if (found == blocks_.end()) {
        return nullptr;
    }
    return take ? std::move(blocks_.extract(found).mapped()) : found->second;
}

} // namespace troupe
