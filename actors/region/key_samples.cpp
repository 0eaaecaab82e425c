#include "actors/region/key_samples.hpp"

#include <algorithm>

namespace troupe {

namespace {

constexpr std::size_t capacity = 64;
constexpr std::size_t longest_key = 128;

} // namespace

void key_samples::note(const scan_request& request) {
    if (request.open && until_next_-- == 0) {
        until_next_ = period - 1;
        add(request.open->start);
    }
}

void key_samples::add(std::string_view row) {
    row = row.substr(0, longest_key);
    if (rows_.size() < capacity) {
        rows_.emplace_back(row);
    } else {
        rows_[oldest_] = row;
        oldest_ = (oldest_ + 1) % capacity;
    }
}

std::optional<std::string> key_samples::middle(const key_range& range) const {
    if (rows_.size() < capacity / 2) {
        return std::nullopt;
    }
    std::vector<std::string> older(rows_);
    std::ranges::rotate(older, older.begin() + oldest_);
    const std::vector<std::string> newer(older.begin() + (older.size() / 2), older.end());
    older.resize(older.size() / 2);

    // Chosen by the older half, and tried on the newer.
    std::ranges::sort(older);
    const auto median = older.begin() + (older.size() / 2);
    for (const auto candidate : {median, std::ranges::upper_bound(older, *median)}) {
        if (candidate == older.end() || *candidate <= range.start || !range.contains(*candidate)) {
            continue;
        }
        const auto before =
            std::ranges::count_if(newer, [&](const std::string& row) { return row < *candidate; });
        if (std::min(before, std::ssize(newer) - before) * 4 >= std::ssize(newer)) {
            return *candidate;
        }
    }
    return std::nullopt;
}

} // namespace troupe
