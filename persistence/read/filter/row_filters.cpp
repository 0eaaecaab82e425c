// Filters that take or leave whole rows without looking at their cells.
#include <random>

#include "persistence/read/filter/byte_test.hpp"
#include "persistence/read/filter/filter_node.hpp"

namespace troupe::filtering {
namespace {

/// Decides at the row's key, and holds to that if a list shows it the cells anyway.
class key_filter : public filter_node {
public:
    void start_row() override {
        rejected_ = false;
    }

    bool takes_family(std::string_view /*family*/) override {
        return !rejected_;
    }

    verdict judge(std::string_view /*row*/, const cell& /*candidate*/) override {
        return rejected_ ? verdict::next_row : verdict::include;
    }

    bool rejects_row() override {
        return rejected_;
    }

protected:
    bool rejected_ = false;
};

/// `first` if the scan has yet to reach it. An empty one is the table's edge.
std::optional<std::string> jump(std::string_view row, const std::string& first, bool reversed) {
    const bool ahead = !first.empty() && (reversed ? row > first : row < first);
    return ahead ? std::optional(first) : std::nullopt;
}

/// A row before which, in the scan's direction, none passes the test. Empty if none is known.
std::string first_possible_row(const filters::comparison& test, bool reversed) {
    using enum compare_operator;
    const comparator& with = test.comparator;
    const bool is_prefix = with.kind == comparator_kind::binary_prefix;
    const bool bounded = reversed ? test.op == less || test.op == less_or_equal
                                  : test.op == greater || test.op == greater_or_equal;
    if ((!is_prefix && with.kind != comparator_kind::binary) || (!bounded && test.op != equal)) {
        return {};
    }
    return is_prefix && reversed ? prefix_end(with.operand) : with.operand;
}

class row_key_filter final : public key_filter {
public:
    row_key_filter(const filters::comparison& test, bool reversed)
        : test_(test), first_(first_possible_row(test, reversed)), reversed_(reversed) {}

    bool rejects_key(std::string_view row) override {
        rejected_ = !test_.passes(row);
        return rejected_;
    }

    std::optional<std::string> next_possible_row(std::string_view row) override {
        return jump(row, first_, reversed_);
    }

private:
    byte_test test_;
    std::string first_;
    bool reversed_;
};

class prefix_filter final : public key_filter {
public:
    prefix_filter(const std::string& prefix, bool reversed)
        : prefix_(prefix), first_(reversed ? prefix_end(prefix) : prefix), reversed_(reversed) {
        rejected_ = true;
    }

    void start_row() override {
        rejected_ = true;
    }

    bool finished() override {
        return passed_;
    }

    bool rejects_key(std::string_view row) override {
        if (row.size() < prefix_.size()) {
            return true;
        }
        const int order = row.substr(0, prefix_.size()).compare(prefix_);
        passed_ = reversed_ ? order < 0 : order > 0;
        rejected_ = order != 0;
        return rejected_;
    }

    std::optional<std::string> next_possible_row(std::string_view row) override {
        return jump(row, first_, reversed_);
    }

private:
    std::string prefix_;
    std::string first_;
    bool reversed_;
    bool passed_ = false;
};

class random_row_filter final : public key_filter {
public:
    explicit random_row_filter(float chance) : chance_(chance), random_(std::random_device()()) {}

    bool rejects_key(std::string_view /*row*/) override {
        rejected_ = !(std::uniform_real_distribution<double>()(random_) < chance_);
        return rejected_;
    }

    bool judges_rows() const override {
        return true;
    }

private:
    float chance_;
    std::minstd_rand random_;
};

class inclusive_stop_filter final : public filter_node {
public:
    inclusive_stop_filter(std::string last_row, bool reversed)
        : last_row_(std::move(last_row)), reversed_(reversed) {}

    bool finished() override {
        return passed_;
    }

    bool rejects_key(std::string_view row) override {
        passed_ = reversed_ ? row < last_row_ : row > last_row_;
        return passed_;
    }

    bool takes_family(std::string_view /*family*/) override {
        return !passed_;
    }

    verdict judge(std::string_view /*row*/, const cell& /*candidate*/) override {
        return passed_ ? verdict::next_row : verdict::include;
    }

private:
    std::string last_row_;
    bool reversed_;
    bool passed_ = false;
};

class page_filter final : public filter_node {
public:
    explicit page_filter(std::uint64_t rows) : wanted_(rows) {}

    bool finished() override {
        return seen_ >= wanted_;
    }

    bool takes_family(std::string_view /*family*/) override {
        return !finished();
    }

    bool judges_rows() const override {
        return true;
    }

    bool rejects_row() override {
        return ++seen_ > wanted_;
    }

private:
    std::uint64_t wanted_;
    std::uint64_t seen_ = 0;
};

class reject_all_filter final : public filter_node {
public:
    verdict judge(std::string_view /*row*/, const cell& /*candidate*/) override {
        return verdict::skip;
    }

    bool judges_rows() const override {
        return true;
    }

    bool rejects_row() override {
        return true;
    }
};

} // namespace

node make_node(const filters::row& rule, bool reversed) {
    return std::make_unique<row_key_filter>(rule.test, reversed);
}

node make_node(const filters::prefix& rule, bool reversed) {
    return std::make_unique<prefix_filter>(rule.bytes, reversed);
}

node make_node(const filters::inclusive_stop& rule, bool reversed) {
    return std::make_unique<inclusive_stop_filter>(rule.last_row, reversed);
}

node make_node(const filters::page& rule, bool /*reversed*/) {
    return std::make_unique<page_filter>(rule.rows);
}

node make_node(const filters::random_row& rule, bool /*reversed*/) {
    return std::make_unique<random_row_filter>(rule.chance);
}

node make_node(const filters::reject_all& /*rule*/, bool /*reversed*/) {
    return std::make_unique<reject_all_filter>();
}

} // namespace troupe::filtering
