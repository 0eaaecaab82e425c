#include "actors/region/nonce_table.hpp"

#include <algorithm>

#include "persistence/cell_run.hpp"

namespace troupe {

namespace {

constexpr std::chrono::milliseconds lifetime = std::chrono::minutes(10);

/// Most retries come within this time, so older answers make room long before the limit is met.
constexpr std::chrono::milliseconds prime_time = std::chrono::seconds(30);

/// However busy other regions are, this one keeps its newest answers.
constexpr std::size_t always_kept = 64;

std::size_t cost_of(std::string_view cells) {
    constexpr std::size_t bookkeeping = 128;
    return cells.size() + bookkeeping;
}

} // namespace

nonce_table::~nonce_table() {
    clear();
}

void nonce_table::clear() {
    for (const auto& [name, cells] : answers_) {
        meter_ -= cost_of(cells);
    }
    answers_.clear();
    by_age_.clear();
    drop_marks_before(latest_stamp);
}

void nonce_table::remove(const std::vector<std::pair<nonce, std::string_view>>& names_and_rows) {
    for (const auto& [name, row] : names_and_rows) {
        if (find(name, row) != nullptr) {
            forget({name.group, name.value, hash_row(row)});
        }
    }
    std::erase_if(by_age_, [this](const entry& each) { return !answers_.contains(each.name); });
}

const std::string* nonce_table::find(const nonce& name, std::string_view row) const {
    const auto found = answers_.find(key(name.group, name.value, hash_row(row)));
    return found == answers_.end() ? nullptr : &found->second;
}

void nonce_table::add(const nonce& name, std::string_view row, std::string_view cells, stamp now) {
    if (name.settled_below > 1) {
        settle(name.group, {name.settled_below, now});
    }
    insert({{name.group, name.value, hash_row(row)}, now}, cells);

    // Settled answers can lie behind others, so they are swept whenever the table has doubled.
    if (by_age_.size() >= next_sweep_) {
        std::erase_if(by_age_, [this](const entry& each) {
            const bool settled = is_settled(each.name);
            if (settled) {
                forget(each.name);
            }
            return settled;
        });
        next_sweep_ = (by_age_.size() * 2) + always_kept;
    }
    expire(now);

    // At the pace of its own writes, so that one region does not pay for all that others hold.
    for (std::size_t freed = 0;
         freed < 2 * cost_of(cells) && meter_ > limit_ && by_age_.size() > always_kept;) {
        freed += forget_oldest();
    }
}

void nonce_table::expire(stamp now) {
    const auto must_go = [&](const entry& oldest) {
        const std::chrono::milliseconds age(raw(now) - raw(oldest.written));
        const std::size_t room = age > prime_time ? limit_ / 2 : limit_ * 2;
        return age > lifetime || (meter_ > room && by_age_.size() > always_kept);
    };
    while (!by_age_.empty() && must_go(by_age_.front())) {
        forget_oldest();
    }
    if (meter_ > limit_ && marks_.size() > always_kept) {
        drop_marks_before(latest_stamp);
    } else if (raw(now) - raw(marks_swept_) > lifetime.count() / 10) {
        marks_swept_ = now;
        drop_marks_before(stamp{raw(now) - lifetime.count()});
    }
}

/// A mark is written as an answer to the nonce zero, in the place of whose row it stands.
std::string nonce_table::encode() const {
    std::string encoded;
    const auto append = [&encoded](const key& name, stamp written, std::string_view cells) {
        std::apply([&](auto... part) { (append_varint(encoded, part), ...); }, name);
        append_varint(encoded, static_cast<std::uint64_t>(raw(written)));
        append_sized(encoded, cells);
    };
    for (const auto& [group, each] : marks_) {
        append({group, 0, each.settled_below}, each.written, {});
    }
    for (const auto& [name, written] : by_age_) {
        if (!is_settled(name)) {
            append(name, written, answers_.at(name));
        }
    }
    return encoded;
}

void nonce_table::restore(std::string_view encoded) {
    for (checked_reader in(encoded); !in.rest().empty();) {
        const entry read{{in.varint(), in.varint(), in.varint()}, static_cast<stamp>(in.varint())};
        const std::string_view cells = in.sized();
        if (const auto [group, value, row] = read.name; value == 0) {
            settle(group, {row, read.written});
        } else {
            insert(read, cells);
        }
    }
    std::ranges::sort(by_age_, {},
                      [](const entry& each) { return std::tie(each.written, each.name); });
}

void nonce_table::settle(std::uint64_t group, mark given) {
    const auto [held, is_new] = marks_.try_emplace(group);
    held->second = {std::max(held->second.settled_below, given.settled_below),
                    std::max(held->second.written, given.written)};
    if (is_new) {
        meter_ += cost_of({});
    }
}

void nonce_table::drop_marks_before(stamp oldest) {
    meter_ -= cost_of({}) * std::erase_if(marks_, [oldest](const auto& each) {
                  return each.second.written < oldest;
              });
}

void nonce_table::insert(const entry& added, std::string_view cells) {
    if (answers_.try_emplace(added.name, cells).second) {
        by_age_.push_back(added);
        meter_ += cost_of(cells);
    }
}

bool nonce_table::is_settled(const key& name) const {
    const auto found = marks_.find(std::get<0>(name));
    return found != marks_.end() && std::get<1>(name) < found->second.settled_below;
}

std::size_t nonce_table::forget(const key& name) {
    const std::size_t freed = cost_of(answers_.extract(name).mapped());
    meter_ -= freed;
    return freed;
}

std::size_t nonce_table::forget_oldest() {
    const std::size_t freed = forget(by_age_.front().name);
    by_age_.pop_front();
    return freed;
}

} // namespace troupe
