#include "persistence/memstore/contents.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace troupe {

void memstore::contents::order_later(const row& added) {
    // Bounds how long the first scan holds its loop.
    constexpr std::size_t most_unordered = 1 << 19;
    if (unordered_.size() == most_unordered) {
        order_rows();
    }
    const std::size_t places = unordered_.capacity();
    unordered_.emplace_back(&added);
    if (const std::size_t grown = unordered_.capacity() - places; grown != 0) {
        memory.charge(grown * sizeof(ordered_row));
    }
    has_unordered_.store(true, std::memory_order_relaxed);
}

void memstore::contents::order_rows() {
    const std::lock_guard guard(ordering_);
    boost::sort::pdqsort_branchless(unordered_.begin(), unordered_.end(), std::less());
    for (const ordered_row& next : unordered_) {
        ordered_.insert(ordered_.end(), next);
    }
    unordered_.clear();
    has_unordered_.store(false, std::memory_order_release);
}

} // namespace troupe
