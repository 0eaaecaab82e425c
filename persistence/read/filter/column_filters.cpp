// Filters that choose cells by their qualifier, their stamp or their place in the row.
#include <algorithm>
#include <utility>

#include "persistence/read/filter/filter_node.hpp"

namespace troupe::filtering {
namespace {

template <class Value>
std::vector<Value> sorted(std::vector<Value> values) {
    std::ranges::sort(values);
    return values;
}

place column_in(const place& family, std::string_view qualifier) {
    return {family.row, family.family, qualifier};
}

class hinting_filter : public filter_node {
public:
    bool gives_hints() const override {
        return true;
    }
};

class column_prefix_filter final : public hinting_filter {
public:
    explicit column_prefix_filter(const std::vector<std::string>& prefixes)
        : prefixes_(sorted(prefixes)), next_(prefixes_.begin()) {}

    verdict judge(std::string_view /*row*/, const cell& candidate) override {
        if (prefixes_.empty()) {
            return verdict::include;
        }
        const auto above = std::ranges::partition_point(prefixes_, [&](const std::string& prefix) {
            return compare_bytes(prefix, candidate.qualifier) <= 0;
        });
        if (above != prefixes_.begin() &&
            same_bytes(candidate.qualifier.substr(0, above[-1].size()), above[-1])) {
            return verdict::include;
        }
        if (above == prefixes_.end()) {
            return verdict::next_row;
        }
        next_ = above;
        return verdict::seek_to_hint;
    }

    std::optional<place> target(const place& from) override {
        return prefixes_.empty() ? std::nullopt : std::optional(column_in(from, *next_));
    }

private:
    std::vector<std::string> prefixes_;
    std::vector<std::string>::iterator next_;
};

class column_range_filter final : public hinting_filter {
public:
    explicit column_range_filter(filters::column_range range) : range_(std::move(range)) {}

    verdict judge(std::string_view /*row*/, const cell& candidate) override {
        const int from_minimum =
            range_.minimum ? compare_bytes(candidate.qualifier, *range_.minimum) : 1;
        if (from_minimum < 0) {
            return verdict::seek_to_hint;
        }
        if (from_minimum == 0 && !range_.include_minimum) {
            return verdict::next_column;
        }
        const int from_maximum =
            range_.maximum ? compare_bytes(candidate.qualifier, *range_.maximum) : -1;
        const bool within = from_maximum < 0 || (from_maximum == 0 && range_.include_maximum);
        return within ? verdict::include : verdict::next_row;
    }

    std::optional<place> target(const place& from) override {
        return column_in(from, range_.minimum ? *range_.minimum : std::string_view());
    }

private:
    filters::column_range range_;
};

class column_count_filter final : public filter_node {
public:
    explicit column_count_filter(std::uint64_t limit) : limit_(limit) {}

    void start_row() override {
        seen_ = 0;
    }

    bool finished() override {
        return seen_ > limit_;
    }

    verdict judge(std::string_view /*row*/, const cell& /*candidate*/) override {
        return ++seen_ > limit_ ? verdict::next_column : verdict::include_and_next_column;
    }

private:
    std::uint64_t limit_;
    std::uint64_t seen_ = 0;
};

class column_pagination_filter final : public filter_node {
public:
    explicit column_pagination_filter(const filters::column_pagination& page)
        : limit_(page.limit), offset_(page.first_qualifier ? 0 : page.offset),
          first_qualifier_(page.first_qualifier.value_or("")) {}

    void start_row() override {
        seen_ = 0;
    }

    verdict judge(std::string_view /*row*/, const cell& candidate) override {
        if (seen_ >= offset_ && seen_ - offset_ >= limit_) {
            return verdict::next_row;
        }
        if (seen_ == 0 && compare_bytes(candidate.qualifier, first_qualifier_) < 0) {
            return verdict::seek_to_hint;
        }
        return seen_++ < offset_ ? verdict::next_column : verdict::include_and_next_column;
    }

    std::optional<place> target(const place& from) override {
        return column_in(from, first_qualifier_);
    }

private:
    std::uint64_t limit_;
    std::uint64_t offset_;
    std::string first_qualifier_;
    std::uint64_t seen_ = 0;
};

/// Takes cells up to and including the first that has one of the qualifiers, or any if none given.
class first_key_filter final : public filter_node {
public:
    explicit first_key_filter(std::optional<std::vector<std::string>> sorted_qualifiers)
        : qualifiers_(std::move(sorted_qualifiers)) {}

    void start_row() override {
        found_ = false;
    }

    verdict judge(std::string_view /*row*/, const cell& candidate) override {
        if (found_) {
            return verdict::next_row;
        }
        found_ = !qualifiers_ ||
                 std::binary_search(qualifiers_->begin(), qualifiers_->end(), candidate.qualifier);
        return verdict::include;
    }

private:
    std::optional<std::vector<std::string>> qualifiers_;
    bool found_ = false;
};

class timestamps_filter final : public hinting_filter {
public:
    explicit timestamps_filter(const filters::timestamps& wanted)
        : stamps_(sorted(wanted.stamps)), can_hint_(wanted.can_hint) {}

    verdict judge(std::string_view /*row*/, const cell& candidate) override {
        if (stamps_.empty() || candidate.stamp < stamps_.front()) {
            return verdict::next_column;
        }
        if (std::ranges::binary_search(stamps_, candidate.stamp)) {
            return verdict::include;
        }
        return can_hint_ ? verdict::seek_to_hint : verdict::skip;
    }

    std::optional<place> target(const place& from) override {
        if (!can_hint_) {
            return std::nullopt;
        }
        constexpr stamp before_all{-1};
        const auto newer = std::ranges::lower_bound(stamps_, from.stamp);
        return place{from.row, from.family, from.qualifier,
                     newer == stamps_.begin() ? before_all : newer[-1]};
    }

private:
    std::vector<stamp> stamps_;
    bool can_hint_;
};

} // namespace

node make_node(const filters::column_prefix& rule, bool /*reversed*/) {
    return std::make_unique<column_prefix_filter>(std::vector{rule.bytes});
}

node make_node(const filters::multiple_column_prefix& rule, bool /*reversed*/) {
    return std::make_unique<column_prefix_filter>(rule.prefixes);
}

node make_node(const filters::column_range& rule, bool /*reversed*/) {
    return std::make_unique<column_range_filter>(rule);
}

node make_node(const filters::column_count& rule, bool /*reversed*/) {
    return std::make_unique<column_count_filter>(rule.limit);
}

node make_node(const filters::column_pagination& rule, bool /*reversed*/) {
    return std::make_unique<column_pagination_filter>(rule);
}

node make_node(const filters::first_key_only& /*rule*/, bool /*reversed*/) {
    return std::make_unique<first_key_filter>(std::nullopt);
}

node make_node(const filters::first_key_matching_qualifiers& rule, bool /*reversed*/) {
    return std::make_unique<first_key_filter>(sorted(rule.qualifiers));
}

node make_node(const filters::timestamps& rule, bool /*reversed*/) {
    return std::make_unique<timestamps_filter>(rule);
}

} // namespace troupe::filtering
