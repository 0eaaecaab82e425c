// Fills a block with pieces, and folds it if that saves enough to be worth the slower reading.
#pragma once

#include <cstdint>
#include <vector>

#include "persistence/segment/block.hpp"

namespace troupe {

class block_builder {
public:
    explicit block_builder(std::size_t block_size) : block_size_(block_size) {}

    bool empty() const {
        return rows_.empty();
    }

    /// False if it does not fit. An empty block takes a piece of any size.
    bool try_add(const piece& next, std::uint64_t row_hash);

    /// Leaves the builder empty.
    block_ptr finish();

private:
    struct added_piece {
        std::uint64_t hash = 0;
        std::uint32_t offset = 0; ///< Were it not folded.
        bool starts_row = true;
    };

    bool try_to_fold(const piece& next);
    bool folding_pays() const;
    block_ptr finish_unfolded();
    block_ptr finish_folded() const;

    std::size_t block_size_;
    std::vector<added_piece> rows_;

    // Both forms are built, for as long as each can hold all the pieces.
    chunk bytes_; ///< Null once it cannot.
    std::size_t capacity_ = 0;
    std::size_t size_ = 0;
    folding::folder folder_;
    bool may_fold_ = true;
};

} // namespace troupe
