// Rows whose keys have given bytes at given positions.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "persistence/read/filter/filter_node.hpp"
#include "protocol/model/error.hpp"

namespace troupe::filtering {
namespace {

class key_pattern {
public:
    explicit key_pattern(filters::fuzzy_key key) : key_(std::move(key)) {
        if (key_.bytes.size() != key_.mask.size()) {
            throw error(error_code::invalid_argument,
                        fmt::format("the fuzzy key {} has a mask of {} bytes; give it one of {}",
                                    quote(key_.bytes), key_.mask.size(), key_.bytes.size()));
        }
        for (std::size_t at = 0; at < key_.bytes.size(); ++at) {
            if (fixed(at)) {
                fixed_size_ = at + 1;
            } else {
                key_.bytes[at] = 0;
            }
        }
    }

    /// A row that is shorter than the pattern need only match as far as it goes.
    bool matches(std::string_view row) const {
        return first_mismatch(row) == row.size();
    }

    /// Sets `next` to the row that HBase would jump to from `row`. False if there is none.
    bool find_next(std::string_view row, bool reversed, std::string& next) const {
        const char lowest = reversed ? '\xff' : '\0';
        const char highest = reversed ? '\0' : '\xff';
        const std::size_t mismatch = first_mismatch(row);
        next.assign(row.substr(0, mismatch));
        next.append(std::string_view(key_.bytes).substr(std::min(mismatch, key_.bytes.size())));
        next.resize(std::max(row.size(), key_.bytes.size()), lowest);

        // One past the last free byte before the mismatch that can still be stepped.
        std::size_t stepped = mismatch;
        while (stepped > 0 && (fixed(stepped - 1) || row[stepped - 1] == highest)) {
            --stepped;
        }
        const bool already_ahead = mismatch < row.size() && (row < next) != reversed;
        if (!already_ahead) {
            if (stepped == 0) {
                return false;
            }
            next[stepped - 1] = static_cast<char>(next[stepped - 1] + (reversed ? -1 : 1));
            for (std::size_t at = stepped; at < next.size(); ++at) {
                if (!fixed(at)) {
                    next[at] = lowest;
                }
            }
        }
        if (!reversed) {
            next.resize(std::max(fixed_size_, stepped));
        }
        return true;
    }

private:
    bool fixed(std::size_t at) const {
        return at < key_.mask.size() && key_.mask[at] == 0;
    }

    std::size_t first_mismatch(std::string_view row) const {
        for (std::size_t at = 0; at < std::min(row.size(), fixed_size_); ++at) {
            if (fixed(at) && row[at] != key_.bytes[at]) {
                return at;
            }
        }
        return row.size();
    }

    filters::fuzzy_key key_;
    std::size_t fixed_size_ = 0;
};

class fuzzy_row_filter final : public filter_node {
public:
    fuzzy_row_filter(const std::vector<filters::fuzzy_key>& keys, bool reversed)
        : patterns_(keys.begin(), keys.end()), reversed_(reversed) {}

    void start_row() override {
        matched_.reset();
    }

    bool finished() override {
        return exhausted_;
    }

    verdict judge(std::string_view row, const cell& /*candidate*/) override {
        if (!matched_) {
            matched_ = std::ranges::any_of(
                patterns_, [&](const key_pattern& pattern) { return pattern.matches(row); });
        }
        return *matched_ ? verdict::include : verdict::seek_to_hint;
    }

    std::optional<place> target(const place& from) override {
        if (!started_) {
            started_ = true;
            for (const key_pattern& pattern : patterns_) {
                upcoming_.push_back({{}, &pattern});
                advance_last(from.row);
            }
        }
        while (!upcoming_.empty() && !later(upcoming_.front().row, from.row)) {
            std::ranges::pop_heap(upcoming_, heap_order{this}, &next_match::row);
            advance_last(from.row);
        }
        exhausted_ = upcoming_.empty();
        return exhausted_ ? std::nullopt : std::optional(place{upcoming_.front().row});
    }

    bool gives_hints() const override {
        return true;
    }

    bool rejects_row() override {
        return matched_ == false;
    }

private:
    struct next_match {
        std::string row;
        const key_pattern* pattern;
    };

    struct heap_order {
        const fuzzy_row_filter* owner;

        bool operator()(std::string_view left, std::string_view right) const {
            return owner->later(left, right);
        }
    };

    bool later(std::string_view left, std::string_view right) const {
        return reversed_ ? left < right : left > right;
    }

    /// Moves the last entry past `row` and into the heap, or drops it.
    void advance_last(std::string_view row) {
        next_match& last = upcoming_.back();
        if (last.pattern->find_next(row, reversed_, last.row) && later(last.row, row)) {
            std::ranges::push_heap(upcoming_, heap_order{this}, &next_match::row);
        } else {
            upcoming_.pop_back();
        }
    }

    std::vector<key_pattern> patterns_;
    bool reversed_;
    std::optional<bool> matched_;
    std::vector<next_match> upcoming_; ///< A heap with the nearest in front.
    bool started_ = false;
    bool exhausted_ = false;
};

} // namespace

node make_node(const filters::fuzzy_row& rule, bool reversed) {
    if (rule.keys.empty()) {
        throw error(error_code::invalid_argument, "a FuzzyRowFilter has no keys; give it one");
    }
    return std::make_unique<fuzzy_row_filter>(rule.keys, reversed);
}

} // namespace troupe::filtering
