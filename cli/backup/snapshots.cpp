#include "cli/backup/snapshots.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <memory>
#include <utility>

#include <fmt/core.h>

#include "cli/backup/common.hpp"
#include "protocol/model/region_task.hpp"

namespace troupe::backup {

temporary_snapshots::temporary_snapshots(client& cluster, std::string prefix,
                                         std::chrono::seconds time_to_live)
    : cluster_(cluster), prefix_(std::move(prefix)), time_to_live_(time_to_live) {}

temporary_snapshots::~temporary_snapshots() {
    for (const std::string& name : names_) {
        drop_snapshot(cluster_, name);
    }
}

std::string temporary_snapshots::take(const table_name& table) {
    // Noted first, since it may come to exist even if the request fails.
    names_.push_back(fmt::format("{}-{}", prefix_, names_.size()));
    try {
        cluster_.administer(admin::take_snapshot{names_.back(), table, time_to_live_});
    } catch (const error& failure) {
        if (failure.remedy() == remedy::fix_request) {
            names_.pop_back();
        }
        throw;
    }
    return names_.back();
}

void drop_snapshot(client& cluster, const std::string& name) {
    try {
        persist(std::chrono::seconds(20), [&] { cluster.administer(admin::drop_snapshot{name}); });
    } catch (const error& failure) {
        if (failure.code() != error_code::snapshot_not_found) {
            fmt::print(stderr, "troupe: the snapshot {} stays until it expires: {}\n", quote(name),
                       failure.what());
        }
    }
}

void remote_segment::read(std::uint64_t offset, std::span<char> into) const {
    constexpr std::size_t piece_size = 1 << 20;
    constexpr std::size_t most_in_flight = 4;
    std::deque<std::future<result<std::string>>> asked;
    for (const std::uint64_t end = offset + into.size(); !into.empty(); asked.pop_front()) {
        while (offset < end && asked.size() < most_in_flight) {
            const auto size = static_cast<std::uint32_t>(std::min(piece_size, end - offset));
            const auto reply = std::make_shared<std::promise<result<std::string>>>();
            asked.push_back(reply->get_future());
            cluster_.submit(source_.region,
                            make_task(tasks::read_segment{
                                source_.place, source_.identity.fingerprint, offset, size}),
                            expecting<tasks::read_segment>([reply](result<std::string> bytes) {
                                reply->set_value(std::move(bytes));
                            }));
            offset += size;
        }
        const std::string piece = asked.front().get().value();
        if (piece.size() != std::min(piece_size, into.size())) {
            throw error(error_code::io_failed, "the node sent a piece of the wrong size");
        }
        into = into.subspan(piece.copy(into.data(), piece.size()));
    }
}

} // namespace troupe::backup
