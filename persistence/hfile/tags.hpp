// The tags of an HFile's cells. Of these, only a time to live has a place in Troupe's.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "protocol/model/cell.hpp"

namespace troupe::hfile {

/// Throws `error`: unsupported for a tag without which the cell would mean something else.
class tag_reader {
public:
    /// Each block's compressed tags have a dictionary of their own.
    void start_block() {
        dictionary_.clear();
    }

    /// `size` is that of the tags before any compression.
    void read(checked_reader& in, std::size_t size, bool compressed, cell& tagged);

private:
    struct entry {
        std::string_view tag;
        std::uint64_t last_use = 0;
    };

    std::string_view next_compressed(checked_reader& in);

    std::vector<entry> dictionary_;
    std::uint64_t uses_ = 0;
};

} // namespace troupe::hfile
