// A get from a segment waits for memory three times in a row. Taking a batch's gets through each of
// those steps together overlaps the waits. It changes no result.
#pragma once

#include <array>
#include <string_view>

#include "persistence/read/store_view.hpp"

namespace troupe {

class row_prefetch {
public:
    static constexpr std::size_t most_rows = 16;

    void add(std::string_view row) {
        rows_.at(count_++) = {row, hash_row(row)};
    }

    void start(const family_view& family) const;

private:
    std::array<std::pair<std::string_view, std::uint64_t>, most_rows> rows_;
    std::size_t count_ = 0;
};

} // namespace troupe
