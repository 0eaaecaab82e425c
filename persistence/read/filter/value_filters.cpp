// Filters that compare a part of each cell, or that change its value.
#include <algorithm>
#include <deque>

#include "persistence/read/filter/byte_test.hpp"
#include "persistence/read/filter/filter_node.hpp"

namespace troupe::filtering {
namespace {

struct column {
    std::string family;
    std::string qualifier;

    bool holds(const cell& candidate) const {
        return same_bytes(candidate.qualifier, qualifier) && same_bytes(candidate.family, family);
    }
};

template <std::string_view cell::* Part, verdict Refusal>
class part_filter final : public filter_node {
public:
    explicit part_filter(const filters::comparison& test) : test_(test) {}

    bool takes_family(std::string_view family) override {
        return Part == &cell::family && test_.passes(family);
    }

    verdict judge(std::string_view /*row*/, const cell& candidate) override {
        return test_.passes(candidate.*Part) ? verdict::include : Refusal;
    }

private:
    byte_test test_;
};

class single_column_value_filter final : public filter_node {
public:
    explicit single_column_value_filter(const filters::single_column_value& rule)
        : column_{rule.family, rule.qualifier}, test_(rule.test),
          reject_if_missing_(rule.reject_if_missing),
          latest_version_only_(rule.latest_version_only), exclude_column_(rule.exclude_column) {}

    void start_row() override {
        found_ = false;
        matched_ = false;
    }

    verdict judge(std::string_view /*row*/, const cell& candidate) override {
        if (!matched_ && !refused() && column_.holds(candidate)) {
            found_ = true;
            matched_ = test_.passes(candidate.value);
        }
        return refused() ? verdict::next_row : verdict::include;
    }

    bool judges_rows() const override {
        return true;
    }

    void edit_row(std::vector<cell>& cells) override {
        if (exclude_column_) {
            std::erase_if(cells, [this](const cell& kept) { return column_.holds(kept); });
        }
    }

    bool rejects_row() override {
        return found_ ? !matched_ : reject_if_missing_;
    }

private:
    bool refused() const {
        return found_ && !matched_ && latest_version_only_;
    }

    column column_;
    byte_test test_;
    bool reject_if_missing_;
    bool latest_version_only_;
    bool exclude_column_;
    bool found_ = false;
    bool matched_ = false;
};

class column_value_filter final : public filter_node {
public:
    explicit column_value_filter(const filters::column_value& rule)
        : column_{rule.family, rule.qualifier}, test_(rule.test) {}

    void start_row() override {
        found_ = false;
    }

    verdict judge(std::string_view /*row*/, const cell& candidate) override {
        if (!column_.holds(candidate)) {
            return found_ ? verdict::next_row : verdict::next_column;
        }
        found_ = true;
        return test_.passes(candidate.value) ? verdict::include : verdict::skip;
    }

private:
    column column_;
    byte_test test_;
    bool found_ = false;
};

class dependent_column_filter final : public filter_node {
public:
    explicit dependent_column_filter(const filters::dependent_column& rule)
        : column_{rule.family, rule.qualifier}, test_(rule.test), drop_column_(rule.drop_column) {}

    void start_row() override {
        stamps_.clear();
    }

    verdict judge(std::string_view /*row*/, const cell& candidate) override {
        if (!column_.holds(candidate)) {
            return verdict::include;
        }
        if (test_ && !test_->passes(candidate.value)) {
            return verdict::skip;
        }
        stamps_.push_back(candidate.stamp);
        return drop_column_ ? verdict::skip : verdict::include;
    }

    bool judges_rows() const override {
        return true;
    }

    void edit_row(std::vector<cell>& cells) override {
        std::erase_if(cells, [this](const cell& kept) {
            return !std::ranges::binary_search(stamps_, kept.stamp, std::greater());
        });
    }

private:
    column column_;
    std::optional<byte_test> test_;
    bool drop_column_;
    std::vector<stamp> stamps_; ///< Newest first, as a column's cells come.
};

class key_only_filter final : public filter_node {
public:
    explicit key_only_filter(bool length_as_value) : length_as_value_(length_as_value) {}

    void start_row() override {
        used_ = 0;
    }

    void transform(cell& included) override {
        if (!length_as_value_) {
            included.value = included.value.substr(0, 0);
            return;
        }
        std::uint32_t& length = used_ < lengths_.size() ? lengths_[used_] : lengths_.emplace_back();
        ++used_;
        length = __builtin_bswap32(static_cast<std::uint32_t>(included.value.size()));
        included.value = {reinterpret_cast<const char*>(&length), sizeof length};
    }

private:
    bool length_as_value_;
    std::deque<std::uint32_t> lengths_; ///< Big-endian. Growing moves none of them.
    std::size_t used_ = 0;
};

} // namespace

node make_node(const filters::family& rule, bool /*reversed*/) {
    return std::make_unique<part_filter<&cell::family, verdict::next_row>>(rule.test);
}

node make_node(const filters::qualifier& rule, bool /*reversed*/) {
    return std::make_unique<part_filter<&cell::qualifier, verdict::skip>>(rule.test);
}

node make_node(const filters::value& rule, bool /*reversed*/) {
    return std::make_unique<part_filter<&cell::value, verdict::skip>>(rule.test);
}

node make_node(const filters::single_column_value& rule, bool /*reversed*/) {
    return std::make_unique<single_column_value_filter>(rule);
}

node make_node(const filters::column_value& rule, bool /*reversed*/) {
    return std::make_unique<column_value_filter>(rule);
}

node make_node(const filters::dependent_column& rule, bool /*reversed*/) {
    return std::make_unique<dependent_column_filter>(rule);
}

node make_node(const filters::key_only& rule, bool /*reversed*/) {
    return std::make_unique<key_only_filter>(rule.length_as_value);
}

} // namespace troupe::filtering
