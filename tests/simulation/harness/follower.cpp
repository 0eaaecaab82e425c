#include "tests/simulation/harness/follower.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace troupe::simulation {

follower::follower(world& cluster) : world_(cluster), time_(cluster.time) {
    read();
}

void follower::read() {
    const std::size_t row = is_finishing_ ? finished_rows_ : time_.below(workload::row_count);
    const region_descriptor& region = world_.table().region_holding(workload::row_key(row));
    if (time_.chance(10)) {
        mark(region);
    }
    tasks::read_changes asked = next_read(position_, region.range);
    asked.max_bytes = time_.below(is_finishing_ ? 10'000 : 500);
    asked.waits &= !is_finishing_;
    const auto answered = [this, was_finishing = is_finishing_](const result<change_page>& page) {
        if (page.ok()) {
            take(page.value());
            finished_rows_ += was_finishing && page.value().caught_up ? 1 : 0;
        } else if (page.error().remedy() == remedy::fix_request) {
            throw violation(fmt::format("a read of changes was refused: {}", page.error().what()));
        }
        if (finished_rows_ < workload::row_count) {
            const bool rests = !is_finishing_ && time_.chance(2);
            time_.after(time_.between(0ms, rests ? 3000ms : 20ms), [this] { read(); });
        }
    };
    world_.execute(time_.below(world_.machines.size()), {region.id, make_task(asked)}, 500ms,
                   expecting<tasks::read_changes>(answered));
}

void follower::mark(const region_descriptor& region) {
    const auto check = [this](const result<std::vector<feed_place>>& marks) {
        for (const feed_place& mark : marks.ok() ? marks.value() : std::vector<feed_place>()) {
            for (const feed_place& place : position_.within(mark.rows)) {
                if (place.through < mark.through) {
                    throw violation("a mark is ahead of its peer");
                }
            }
        }
    };
    world_.execute(
        time_.below(world_.machines.size()),
        {region.id, make_task(tasks::mark_changes{stamp{1}, position_.within(region.range)})},
        500ms, expecting<tasks::mark_changes>(check));
}

void follower::take(const change_page& page) {
    for (const change& each : unpack_changes(page.changes)) {
        if (each.kind != change_kind::write) {
            take_notice(each);
            continue;
        }
        row_record& row = rows_[std::string(each.row)];
        if (each.sequence <= row.last) {
            throw violation(fmt::format("the feed of row {} goes back", each.row));
        }
        row.last = each.sequence;
        row.numbers.push_back(decode_counter(each.cells.begin()->value).value_or(0));
    }
    position_.set(page.reached);
}

void follower::take_notice(const change& notice) {
    const bool is_load = notice.kind == change_kind::loaded;
    if (!is_load && !world_.has_filled_a_disk) {
        throw violation("the feed has dropped changes for no reason");
    }
    for (std::size_t index = 0; index < workload::row_count; ++index) {
        const std::string row = workload::row_key(index);
        rows_[row].has_gap |=
            notice.touches({row, row + '\0'}) && (!is_load || workload::is_loaded(index));
    }
}

void follower::finish(const workload& clients) {
    is_finishing_ = true;
    if (!time_.run_until([this] { return finished_rows_ == workload::row_count; }, 120s, 10ms)) {
        throw violation("the feed does not come to its end");
    }
    for (std::size_t index = 0; index < workload::row_count; ++index) {
        const std::string row = workload::row_key(index);
        if (rows_[row].has_gap) {
            continue;
        }
        const std::vector<std::int64_t>& fed = rows_[row].numbers;
        const auto came_once = [&](std::int64_t number) {
            return std::ranges::count(fed, number) == 1;
        };
        if (!std::ranges::all_of(clients.acknowledged(index), came_once) ||
            (fed.empty() ? 0 : fed.back()) != clients.last_read(index)) {
            throw violation(fmt::format("the feed of row {} is {}, but {} were acknowledged", row,
                                        fmt::join(fed, " "),
                                        fmt::join(clients.acknowledged(index), " ")));
        }
    }
}

} // namespace troupe::simulation
