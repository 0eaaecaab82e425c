#include "actors/gateway/hbase/bulk_loader.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <thread>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "persistence/hfile/reader.hpp"

namespace troupe::hbase {

namespace {

constexpr std::size_t most_running = 8;
constexpr std::size_t most_waiting = 1024;

struct surveyed_file {
    const family_file* named = nullptr;
    std::uint64_t size = 0;
    std::string first_row;
    std::string last_row;
};

/// Leaves out the files that have no cells.
std::vector<surveyed_file> survey(const input_places& places,
                                  const std::vector<family_file>& files) {
    std::vector<surveyed_file> surveyed;
    for (const family_file& named : files) {
        const auto file = places.open(named.path);
        hfile::reader cells(*file, printable(named.path));
        if (const hfile::keyed_cell* first = cells.next()) {
            surveyed.push_back({&named, file->size(), std::string(first->row), cells.last_row()});
        }
    }
    return surveyed;
}

/// In order of rows, a family's files make one segment. If they overlap they may hold the same
/// cell, and then the smaller file's counts, as in HBase.
void arrange(std::vector<surveyed_file>& files) {
    std::ranges::sort(files, {}, [](const surveyed_file& each) {
        return std::tie(each.named->family, each.first_row);
    });
    for (auto first = files.begin(); first != files.end();) {
        const auto end = std::find_if(first, files.end(), [&](const surveyed_file& each) {
            return each.named->family != first->named->family;
        });
        const auto overlap = [](const surveyed_file& left, const surveyed_file& right) {
            return left.last_row >= right.first_row;
        };
        if (std::adjacent_find(first, end, overlap) != end) {
            std::ranges::sort(first, end, {}, [](const surveyed_file& each) {
                return std::tie(each.size, each.named);
            });
        }
        first = end;
    }
}

void send_cells(const input_places& places, const family_file& named, load_sender& load) {
    const auto file = places.open(named.path);
    hfile::reader cells(*file, printable(named.path));
    while (const hfile::keyed_cell* next = cells.next()) {
        if (!same_bytes(next->cell.family, named.family)) {
            throw error(error_code::invalid_argument,
                        fmt::format("the HFile {} has cells of the family {}, not of {}",
                                    printable(named.path), quote(next->cell.family),
                                    quote(named.family)));
        }
        load.add(next->row, next->cell);
    }
    load.end_run();
}

bool load_files(const input_places& places, const bulk_load& asked, const std::stop_token& stop) {
    // First, so that no file is opened for a caller whom the region refuses.
    load_sender load(asked.send, stop);
    std::vector<surveyed_file> files = survey(places, asked.files);
    const auto fits = [&](const surveyed_file& each) {
        return asked.range.contains(each.first_row) && asked.range.contains(each.last_row);
    };
    if (!std::ranges::all_of(files, fits)) {
        return false;
    }
    arrange(files);
    for (const surveyed_file& each : files) {
        send_cells(places, *each.named, load);
    }
    load.commit();
    return true;
}

} // namespace

bulk_loader::bulk_loader(const std::vector<std::string>& places)
    : places_(places, "--bulk-load-from"),
      workers_(std::make_unique<worker_pool>("bulk load", most_running, 5)) {}

void bulk_loader::start(bulk_load asked, event_loop& loop, callback<bool> reply) {
    const std::lock_guard guard(mutex_);
    if (!workers_ || workers_->backlog() >= most_waiting) {
        throw error(error_code::busy, "the node is taking no more loads; try again");
    }
    std::vector<waiter>& callers = waiting_[asked.name];
    callers.push_back({&loop, std::move(reply)});
    if (callers.size() == 1) {
        workers_->run(
            [this, asked = std::move(asked)] {
                answer(asked.name,
                       attempt([&] { return load_files(places_, asked, stop_.get_token()); }));
            },
            loop, [](const result<done>& /*answered*/) {});
    }
}

void bulk_loader::answer(const std::string& name, const result<bool>& outcome) {
    const std::lock_guard guard(mutex_);
    for (waiter& each : waiting_.at(name)) {
        each.loop->post(std::bind_front(std::move(each.reply), outcome));
    }
    waiting_.erase(name);
}

void bulk_loader::stop() {
    stop_.request_stop();
    std::unique_lock lock(mutex_);
    const std::unique_ptr<worker_pool> workers = std::move(workers_);
    lock.unlock();
    // Each reply holds a connection, which must be let go on its loop.
    while (workers && workers->backlog() != 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

} // namespace troupe::hbase
