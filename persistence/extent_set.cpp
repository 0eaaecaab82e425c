#include "persistence/extent_set.hpp"

#include <algorithm>
#include <cstdint>

namespace troupe {

void extent_set::add(std::span<char> extent) {
    if (const auto next = by_start_.find(extent.data() + extent.size()); next != by_start_.end()) {
        extent = {extent.data(), extent.size() + next->second};
        erase({next->first, next->second});
    }
    if (const auto next = by_start_.lower_bound(extent.data()); next != by_start_.begin()) {
        if (const auto [start, size] = *std::prev(next); start + size == extent.data()) {
            erase({start, size});
            extent = {start, size + extent.size()};
        }
    }
    insert(extent);
}

std::span<char> extent_set::take(std::size_t size) {
    const auto found = by_size_.lower_bound({size, nullptr});
    return found == by_size_.end() ? std::span<char>() : cut({found->second, found->first}, size);
}

std::span<char> extent_set::take_lowest(std::size_t boundary) {
    if (by_start_.empty()) {
        return {};
    }
    const auto [start, size] = *by_start_.begin();
    const std::size_t room = boundary - (reinterpret_cast<std::uintptr_t>(start) % boundary);
    return cut({start, size}, std::min(size, room));
}

std::span<char> extent_set::cut(std::span<char> whole, std::size_t size) {
    erase(whole);
    if (size < whole.size()) {
        insert(whole.subspan(size));
    }
    return whole.first(size);
}

void extent_set::insert(std::span<char> extent) {
    by_start_.emplace(extent.data(), extent.size());
    by_size_.emplace(extent.size(), extent.data());
}

void extent_set::erase(std::span<char> extent) {
    by_start_.erase(extent.data());
    by_size_.erase({extent.size(), extent.data()});
}

} // namespace troupe
