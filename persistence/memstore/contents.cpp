#include "persistence/memstore/contents.hpp"

#include <algorithm>

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace troupe {

namespace {

using ordered_row = memstore::contents::ordered_row;

/// If the prefixes are all the same, the rows are sorted by the bytes past those that they share.
void sort_rows(std::vector<ordered_row>& rows) {
    const auto sort = [&] {
        boost::sort::pdqsort_branchless(rows.begin(), rows.end(), std::less());
    };
    if (rows.empty() ||
        std::ranges::adjacent_find(rows, std::not_equal_to(), &ordered_row::prefix) != rows.end()) {
        sort();
        return;
    }
    const auto prefix = rows.front().prefix;
    std::string_view shared = rows.front().found->key;
    for (const ordered_row& each : rows) {
        if (!each.found->key.starts_with(shared)) {
            shared = {shared.begin(), std::ranges::mismatch(shared, each.found->key).in1};
        }
    }
    for (ordered_row& each : rows) {
        each = ordered_row(each.found, shared.size());
    }
    sort();
    for (ordered_row& each : rows) {
        each.prefix = prefix;
    }
}

} // namespace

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
    sort_rows(unordered_);
    for (const ordered_row& next : unordered_) {
        ordered_.insert(ordered_.end(), next);
    }
    unordered_.clear();
    has_unordered_.store(false, std::memory_order_release);
}

} // namespace troupe
