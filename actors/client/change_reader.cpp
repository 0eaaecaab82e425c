#include "actors/client/change_reader.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

namespace troupe {

namespace {

// A region that is behind gets large pages, while few others do.
constexpr std::uint64_t small_page = 16 << 10;
constexpr std::uint64_t large_page = 1 << 20;
constexpr std::size_t most_large_pages = 16;

} // namespace

struct change_reader::inbox {
    std::mutex mutex;
    std::condition_variable filled;
    std::deque<std::pair<std::uint64_t, arrival>> arrivals; ///< With their streams' serials.
};

change_reader::change_reader(task_sender send)
    : send_(std::move(send)), inbox_(std::make_shared<inbox>()) {}

void change_reader::add(const region_descriptor& region, const feed_position& from, stamp since) {
    remove(region.id);
    stream& added = streams_[region.id] = {region, {}, since, ++last_serial_};
    for (const feed_place& place : from.within(region.range)) {
        added.position.set(place);
    }
    ask(added);
}

void change_reader::remove(region_id region) {
    if (const auto removed = streams_.extract(region)) {
        large_pages_ -= removed.mapped().has_large_page ? 1 : 0;
    }
}

void change_reader::proceed(region_id region) {
    ask(streams_.at(region));
}

void change_reader::ask(stream& source) {
    large_pages_ -= source.has_large_page ? 1 : 0;
    source.has_large_page = !source.caught_up && large_pages_ < most_large_pages;
    large_pages_ += source.has_large_page ? 1 : 0;

    tasks::read_changes asked = next_read(source.position, source.region.range);
    asked.since = source.since;
    asked.max_bytes = source.has_large_page ? large_page : small_page;
    auto deliver = [box = inbox_, serial = source.serial,
                    region = source.region.id](result<change_page> page) {
        const std::lock_guard guard(box->mutex);
        box->arrivals.emplace_back(serial, arrival{region, std::move(page)});
        box->filled.notify_one();
    };
    send_(source.region, make_task(std::move(asked)),
          expecting<tasks::read_changes>(std::move(deliver)));
}

std::optional<change_reader::arrival> change_reader::take(std::chrono::milliseconds patience) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    std::unique_lock lock(inbox_->mutex);
    while (inbox_->filled.wait_until(lock, deadline, [&] { return !inbox_->arrivals.empty(); })) {
        auto [serial, arrived] = std::move(inbox_->arrivals.front());
        inbox_->arrivals.pop_front();
        const auto found = streams_.find(arrived.region);
        if (found == streams_.end() || found->second.serial != serial) {
            continue;
        }
        if (arrived.page.ok()) {
            found->second.position.set(arrived.page.value().reached);
            found->second.caught_up = arrived.page.value().caught_up;
        }
        return std::move(arrived);
    }
    return std::nullopt;
}

} // namespace troupe
