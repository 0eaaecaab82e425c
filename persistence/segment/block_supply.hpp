// How the cursors of one read get their blocks without ever waiting for the disk.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "persistence/segment/segment.hpp"

namespace troupe {

/// Blocks that a read lacks. `fetch` brings them, on a thread that may block.
struct block_order {
    struct item {
        std::shared_ptr<const segment> source;
        std::uint32_t number = 0;
        bool cache = true;
        bool displace = true; ///< If false, it is cached only in room to spare.
        block_ptr fetched;
    };

    std::vector<item> items;

    void fetch();
};

/// Fetched blocks, held for their read so that it moves on even if the cache cannot keep them.
class fetched_blocks {
public:
    void add(const block_order& order);

    /// A scan passes a block once and takes it. A get may start again, and leaves it.
    block_ptr find(segment_id source, std::uint32_t number, bool take);

    std::size_t size() const {
        return blocks_.size();
    }

private:
    std::map<std::pair<segment_id, std::uint32_t>, block_ptr> blocks_;
};

struct block_supply {
    block_order missing;
    fetched_blocks* fetched = nullptr;
    bool single_row = false;
    bool cache_blocks = true;

    /// Blocks that cursors have left, kept so that cells already seen stay readable.
    std::vector<block_ptr> passed;

    bool stalled() const {
        return !missing.items.empty();
    }
};

} // namespace troupe
