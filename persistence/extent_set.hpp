// Free stretches of memory, joined where they meet.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

namespace troupe {

class extent_set {
public:
    /// It must not overlap what the set holds.
    void add(std::span<char> extent);

    /// From the start of the shortest stretch that is long enough. Empty if there is none.
    std::span<char> take(std::size_t size);

    /// The lowest stretch, as far as the next multiple of `boundary`. Empty if the set is.
    std::span<char> take_lowest(std::size_t boundary);

private:
    /// Removes the stretch, and puts back what lies past `size`.
    std::span<char> cut(std::span<char> whole, std::size_t size);
    void insert(std::span<char> extent);
    void erase(std::span<char> extent);

    absl::btree_map<char*, std::size_t> by_start_;
    absl::btree_set<std::pair<std::size_t, char*>> by_size_;
};

} // namespace troupe
