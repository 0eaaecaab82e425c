// Rows in any of several ranges of keys, with a jump from each range to the next.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "persistence/read/filter/filter_node.hpp"
#include "protocol/model/error.hpp"

namespace troupe::filtering {
namespace {

using filters::row_range;

bool below(std::string_view row, const row_range& range) {
    return range.include_start ? row < range.start : row <= range.start;
}

bool above(std::string_view row, const row_range& range) {
    return !range.stop.empty() && (range.include_stop ? row > range.stop : row >= range.stop);
}

/// Whether no row lies between two ranges, of which `first` starts no later.
bool touch(const row_range& first, const row_range& second) {
    return !above(second.start, first) || (first.stop == second.start && second.include_start);
}

std::vector<row_range> sorted_and_merged(std::vector<row_range> ranges) {
    std::ranges::sort(ranges, [](const row_range& left, const row_range& right) {
        return std::tie(left.start, right.include_start) <
               std::tie(right.start, left.include_start);
    });
    std::vector<row_range> merged;
    for (row_range& range : ranges) {
        if (above(range.start, range)) {
            throw error(error_code::invalid_argument,
                        fmt::format("the row range from {} to {} is empty; give its lower key "
                                    "first, even in a reversed scan",
                                    quote(range.start), quote(range.stop)));
        }
        if (merged.empty() || !touch(merged.back(), range)) {
            merged.push_back(std::move(range));
        } else if (row_range& last = merged.back(); last.stop == range.stop) {
            last.include_stop |= range.include_stop;
        } else if (range.stop.empty() || above(range.stop, last)) {
            last.stop = std::move(range.stop);
            last.include_stop = range.include_stop;
        }
    }
    return merged;
}

class multi_row_range_filter final : public filter_node {
public:
    multi_row_range_filter(const std::vector<row_range>& ranges, bool reversed)
        : ranges_(sorted_and_merged(ranges)), reversed_(reversed) {
        if (reversed) {
            std::ranges::reverse(ranges_);
        }
        current_ = ranges_.begin();
    }

    bool finished() override {
        return current_ == ranges_.end();
    }

    bool rejects_key(std::string_view row) override {
        const auto passed = [&](const row_range& range) {
            return reversed_ ? below(row, range) : above(row, range);
        };
        if (passed(*current_)) {
            current_ = std::partition_point(current_, ranges_.end(), passed);
        }
        if (finished()) {
            verdict_ = verdict::next_row;
        } else if (reversed_ ? above(row, *current_) : below(row, *current_)) {
            verdict_ = row == entrance() ? verdict::next_row : verdict::seek_to_hint;
        } else {
            verdict_ = verdict::include;
        }
        return false;
    }

    verdict judge(std::string_view /*row*/, const cell& /*candidate*/) override {
        return verdict_;
    }

    std::optional<place> target(const place& /*from*/) override {
        return finished() ? std::nullopt : std::optional(place{entrance()});
    }

    bool gives_hints() const override {
        return true;
    }

private:
    std::string_view entrance() const {
        return reversed_ ? current_->stop : current_->start;
    }

    std::vector<row_range> ranges_; ///< In the order in which the scan meets them.
    std::vector<row_range>::iterator current_;
    bool reversed_;
    verdict verdict_ = verdict::include;
};

} // namespace

node make_node(const filters::multi_row_range& rule, bool reversed) {
    if (rule.ranges.empty()) {
        throw error(error_code::invalid_argument,
                    "a MultiRowRangeFilter has no ranges; give it one");
    }
    return std::make_unique<multi_row_range_filter>(rule.ranges, reversed);
}

} // namespace troupe::filtering
