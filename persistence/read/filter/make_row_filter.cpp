#include <type_traits>
#include <utility>

#include "persistence/read/filter/filter_node.hpp"
#include "persistence/read/filter/verdicts.hpp"
#include "protocol/model/error.hpp"

namespace troupe {
namespace filtering {
namespace {

template <class Rule, class... Kinds>
constexpr bool is_one_of = (std::is_same_v<Rule, Kinds> || ...);

/// What a tree needs of its root.
struct survey {
    bool hints = false;
    /// What it does with one row can depend on the cells of an earlier one.
    bool remembers_cells = false;

    void add(const filter& description, int depth) {
        std::visit([&](const auto& rule) { add_rule(rule, depth); }, description.rule);
    }

    template <class Rule>
    void add_rule(const Rule& rule, int depth) {
        using namespace filters;
        hints |= is_one_of<Rule, column_prefix, multiple_column_prefix, column_range,
                           column_pagination, timestamps, fuzzy_row, multi_row_range>;
        remembers_cells |= is_one_of<Rule, while_match, column_count, fuzzy_row, multi_row_range>;
        if constexpr (is_one_of<Rule, all_of, any_of>) {
            check_filter_nesting(depth + 1);
            for (const filter& member : rule.members) {
                add(member, depth + 1);
            }
        } else if constexpr (is_one_of<Rule, skip, while_match>) {
            check_filter_nesting(depth + 1);
            if (!rule.inner) {
                throw error(error_code::invalid_argument,
                            "SKIP or WHILE has no filter; give it one");
            }
            add(*rule.inner, depth + 1);
        }
    }
};

/// Spares the reader two habits of HBase's scanners that filters can observe: they ignore a hint
/// that does not lie ahead, and they show the filter the cells of a row whose key it rejected.
class root_filter final : public row_filter {
public:
    root_filter(node tree, bool reversed, bool remembers_cells)
        : tree_(std::move(tree)), reversed_(reversed), remembers_cells_(remembers_cells) {}

    void start_row() override {
        tree_->start_row();
        key_rejected_ = false;
        awaited_stamp_.reset();
    }

    bool finished() override {
        return tree_->finished();
    }

    bool rejects_key(std::string_view row) override {
        key_rejected_ = tree_->rejects_key(row);
        return key_rejected_ && (!remembers_cells_ || tree_->finished());
    }

    std::optional<std::string> next_possible_row(std::string_view row) override {
        return remembers_cells_ ? std::nullopt : tree_->next_possible_row(row);
    }

    bool takes_family(std::string_view family) override {
        return !key_rejected_ && tree_->takes_family(family);
    }

    verdict judge(std::string_view row, const cell& candidate) override {
        if (awaited_stamp_ && candidate.stamp > *awaited_stamp_ &&
            candidate.qualifier == awaited_qualifier_ && candidate.family == awaited_family_) {
            return verdict::skip;
        }
        const verdict given = tree_->judge(row, candidate);
        if (given == verdict::seek_to_hint) {
            return follow_hint(place::of(row, candidate));
        }
        return key_rejected_ ? verdict_of(false, stride_of(given)) : given;
    }

    std::optional<seek_hint> hint(std::string_view /*row*/, const cell& /*candidate*/) override {
        return seek_hint{target_.row, target_.family, target_.qualifier};
    }

    void transform(cell& included) override {
        tree_->transform(included);
    }

    bool judges_rows() const override {
        return tree_->judges_rows();
    }

    void edit_row(std::vector<cell>& cells) override {
        tree_->edit_row(cells);
    }

    bool rejects_row() override {
        return key_rejected_ || tree_->rejects_row();
    }

private:
    verdict follow_hint(const place& current) {
        const std::optional<place> target = tree_->target(current);
        if (!target || !lies_ahead(*target, current, reversed_)) {
            return verdict::skip;
        }
        if (!same_bytes(target->row, current.row) ||
            (!reversed_ && !same_bytes(target->qualifier, current.qualifier))) {
            target_ = *target;
            return verdict::seek_to_hint;
        }
        // Versions are stepped over one by one, so that no delete marker among them is missed.
        if (!reversed_) {
            awaited_family_ = current.family;
            awaited_qualifier_ = current.qualifier;
            awaited_stamp_ = target->stamp;
        }
        return verdict::skip;
    }

    node tree_;
    bool reversed_;
    bool remembers_cells_;
    bool key_rejected_ = false;
    place target_;
    std::string awaited_family_;
    std::string awaited_qualifier_;
    std::optional<stamp> awaited_stamp_;
};

} // namespace

node make_node(const filter& description, bool reversed) {
    return std::visit([&](const auto& rule) { return make_node(rule, reversed); },
                      description.rule);
}

} // namespace filtering

std::unique_ptr<row_filter> make_row_filter(const filter& description, bool reversed) {
    filtering::survey needs;
    needs.add(description, 0);
    filtering::node tree = filtering::make_node(description, reversed);
    if (!needs.hints && !needs.remembers_cells) {
        return tree;
    }
    return std::make_unique<filtering::root_filter>(std::move(tree), reversed,
                                                    needs.remembers_cells);
}

} // namespace troupe
