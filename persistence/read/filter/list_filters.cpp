// Filters made of other filters. Which members are asked, and in what order, shows in the results
// of those that count or remember.
#include <algorithm>
#include <utility>

#include "persistence/read/filter/filter_node.hpp"
#include "persistence/read/filter/verdicts.hpp"

namespace troupe::filtering {
namespace {

class list_filter : public filter_node {
public:
    list_filter(const std::vector<filter>& members, bool reversed) : reversed_(reversed) {
        members_.reserve(members.size());
        for (const filter& member : members) {
            members_.push_back(make_node(member, reversed));
        }
    }

    void start_row() override {
        for (const node& member : members_) {
            member->start_row();
        }
    }

    bool judges_rows() const override {
        return std::ranges::any_of(members_, &row_filter::judges_rows);
    }

    void edit_row(std::vector<cell>& cells) override {
        for (const node& member : members_) {
            member->edit_row(cells);
        }
    }

protected:
    template <class Key>
    bool sooner(const Key& left, const Key& right) const {
        return reversed_ ? right < left : left < right;
    }

    std::vector<node> members_;
    bool reversed_;
};

class all_of_filter final : public list_filter {
public:
    all_of_filter(const std::vector<filter>& members, bool reversed)
        : list_filter(members, reversed),
          any_gives_hints_(std::ranges::any_of(members_, &filter_node::gives_hints)) {}

    void start_row() override {
        list_filter::start_row();
        seekers_.clear();
    }

    bool finished() override {
        return std::ranges::any_of(members_, &row_filter::finished);
    }

    bool rejects_key(std::string_view row) override {
        bool rejected = false;
        for (const node& member : members_) {
            if (member->finished()) {
                return true;
            }
            rejected |= member->rejects_key(row);
        }
        // A member that gives hints must see a cell to give one.
        return rejected && !any_gives_hints_;
    }

    std::optional<std::string> next_possible_row(std::string_view row) override {
        std::optional<std::string> farthest;
        for (const node& member : members_) {
            std::optional<std::string> next = member->next_possible_row(row);
            if (next && (!farthest || sooner(*farthest, *next))) {
                farthest = std::move(next);
            }
        }
        return farthest;
    }

    bool takes_family(std::string_view family) override {
        return std::ranges::all_of(
            members_, [family](const node& member) { return member->takes_family(family); });
    }

    verdict judge(std::string_view row, const cell& candidate) override {
        seekers_.clear();
        bool included = true;
        stride onward = stride::cell;
        auto member = members_.begin();
        for (; included && member != members_.end(); ++member) {
            const verdict given =
                (*member)->finished() ? verdict::next_row : ask(**member, row, candidate);
            included = includes(given);
            onward = std::max(onward, stride_of(given));
        }
        for (; any_gives_hints_ && member != members_.end(); ++member) {
            if ((*member)->gives_hints()) {
                ask(**member, row, candidate);
            }
        }
        return seekers_.empty() ? verdict_of(included, onward) : verdict::seek_to_hint;
    }

    std::optional<place> target(const place& from) override {
        std::optional<place> farthest;
        for (filter_node* seeker : seekers_) {
            const auto next = seeker->finished() ? std::nullopt : seeker->target(from);
            if (next && (!farthest || sooner(*farthest, *next))) {
                farthest = next;
            }
        }
        return farthest;
    }

    void transform(cell& included) override {
        for (const node& member : members_) {
            member->transform(included);
        }
    }

    bool rejects_row() override {
        return std::ranges::any_of(members_, &row_filter::rejects_row);
    }

private:
    verdict ask(filter_node& member, std::string_view row, const cell& candidate) {
        const verdict given = member.judge(row, candidate);
        if (given == verdict::seek_to_hint) {
            seekers_.push_back(&member);
        }
        return given;
    }

    bool any_gives_hints_;
    std::vector<filter_node*> seekers_;
};

/// Has at least one member.
class any_of_filter final : public list_filter {
public:
    any_of_filter(const std::vector<filter>& members, bool reversed)
        : list_filter(members, reversed), answers_(members.size()) {}

    void start_row() override {
        list_filter::start_row();
        for (answer& last : answers_) {
            last.given = verdict::skip;
            last.included = false;
        }
    }

    bool finished() override {
        return std::ranges::all_of(members_, &row_filter::finished);
    }

    bool rejects_key(std::string_view row) override {
        bool rejected = true;
        for (const node& member : members_) {
            rejected &= member->finished() || member->rejects_key(row);
        }
        return rejected;
    }

    std::optional<std::string> next_possible_row(std::string_view row) override {
        std::optional<std::string> nearest;
        for (const node& member : members_) {
            if (member->finished()) {
                continue;
            }
            std::optional<std::string> next = member->next_possible_row(row);
            if (!next) {
                return std::nullopt;
            }
            if (!nearest || sooner(*next, *nearest)) {
                nearest = std::move(next);
            }
        }
        return nearest;
    }

    verdict judge(std::string_view row, const cell& candidate) override {
        bool asked = false;
        bool all_seek = true;
        bool included = false;
        stride onward = stride::row;
        for (std::size_t index = 0; index < members_.size(); ++index) {
            answer& last = answers_[index];
            last.included = false;
            if (members_[index]->finished()) {
                continue;
            }
            renew(last, *members_[index], row, candidate);
            asked = true;
            all_seek &= last.given == verdict::seek_to_hint;
            included |= last.included;
            onward = std::min(onward, stride_of(last.given));
        }
        if (!asked) {
            return verdict::skip;
        }
        return all_seek ? verdict::seek_to_hint : verdict_of(included, onward);
    }

    std::optional<place> target(const place& from) override {
        std::optional<place> nearest;
        for (const node& member : members_) {
            if (member->finished()) {
                continue;
            }
            const std::optional<place> next = member->target(from);
            if (!next) {
                return std::nullopt;
            }
            if (!nearest || sooner(*next, *nearest)) {
                nearest = next;
            }
        }
        return nearest;
    }

    void transform(cell& included) override {
        for (std::size_t index = 0; index < members_.size(); ++index) {
            if (answers_[index].included) {
                members_[index]->transform(included);
            }
        }
    }

    bool rejects_row() override {
        return std::ranges::all_of(members_, &row_filter::rejects_row);
    }

private:
    /// A member's last verdict and, if that moves on by more than a cell, where it was given.
    struct answer {
        verdict given = verdict::skip;
        bool included = false;
        std::string family;
        std::string qualifier;
        troupe::stamp stamp{};
    };

    /// A member is not shown the cells that it asked to move past, though others still need them.
    bool moved_past(const answer& last, filter_node& member, const place& current) const {
        if (last.given == verdict::seek_to_hint) {
            const auto target =
                member.target({current.row, last.family, last.qualifier, last.stamp});
            return target && lies_ahead(*target, current, reversed_);
        }
        const stride onward = stride_of(last.given);
        return onward != stride::cell && same_bytes(last.family, current.family) &&
               (onward == stride::row || same_bytes(last.qualifier, current.qualifier));
    }

    void renew(answer& last, filter_node& member, std::string_view row, const cell& candidate) {
        if (!moved_past(last, member, place::of(row, candidate))) {
            last.given = member.judge(row, candidate);
            last.included = includes(last.given);
        } else if (last.given != verdict::seek_to_hint) {
            return;
        }
        if (last.given != verdict::include && last.given != verdict::skip) {
            if (!same_bytes(last.family, candidate.family)) {
                last.family = candidate.family;
            }
            last.qualifier = candidate.qualifier;
            last.stamp = candidate.stamp;
        }
    }

    std::vector<answer> answers_;
};

/// As in HBase, the inner filter always takes the scan to run forwards, and its hints and edits
/// to the row are not used.
class wrapping_filter : public filter_node {
public:
    explicit wrapping_filter(const filter& inner) : inner_(make_node(inner, false)) {}

    bool takes_family(std::string_view family) override {
        return !refused_ && inner_->takes_family(family);
    }

    verdict judge(std::string_view row, const cell& candidate) override {
        const verdict given = inner_->judge(row, candidate);
        refused_ |= given != verdict::include;
        return given;
    }

    void transform(cell& included) override {
        inner_->transform(included);
    }

    bool judges_rows() const override {
        return true;
    }

protected:
    node inner_;
    bool refused_ = false;
};

class skip_filter final : public wrapping_filter {
public:
    using wrapping_filter::wrapping_filter;

    void start_row() override {
        inner_->start_row();
        refused_ = false;
    }

    bool rejects_row() override {
        return refused_;
    }
};

class while_match_filter final : public wrapping_filter {
public:
    using wrapping_filter::wrapping_filter;

    void start_row() override {
        inner_->start_row();
    }

    bool finished() override {
        return refused_ || inner_->finished();
    }

    bool rejects_key(std::string_view row) override {
        return note(inner_->rejects_key(row));
    }

    bool rejects_row() override {
        return note(inner_->rejects_row());
    }

private:
    bool note(bool rejected) {
        refused_ |= rejected;
        return rejected;
    }
};

} // namespace

node make_node(const filters::all_of& rule, bool reversed) {
    return std::make_unique<all_of_filter>(rule.members, reversed);
}

node make_node(const filters::any_of& rule, bool reversed) {
    if (rule.members.empty()) {
        return std::make_unique<filter_node>();
    }
    return std::make_unique<any_of_filter>(rule.members, reversed);
}

node make_node(const filters::skip& rule, bool /*reversed*/) {
    return std::make_unique<skip_filter>(*rule.inner);
}

node make_node(const filters::while_match& rule, bool /*reversed*/) {
    return std::make_unique<while_match_filter>(*rule.inner);
}

} // namespace troupe::filtering
