#include "actors/gateway/hbase/scanner_table.hpp"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "protocol/model/error.hpp"

namespace troupe::hbase {

// Kept scanners have even ids, and those that ended at once odd ones.
scanner_table::scanner_table(stamp started, std::chrono::milliseconds lease)
    : lease_(lease), last_id_(static_cast<std::uint64_t>(raw(started)) << 20) {}

std::uint64_t scanner_table::ended_id() {
    return (last_id_ += 2) + 1;
}

void scanner_table::make_room() {
    if (size_ < max_scanners) {
        return;
    }
    std::vector<time_point> ends;
    {
        const std::scoped_lock lock(mutex_);
        for (const auto& [id, held] : entries_) {
            ends.push_back(held.expires);
        }
    }
    if (!ends.empty()) {
        const auto tenth = ends.begin() + (std::ssize(ends) / 10);
        std::ranges::nth_element(ends, tenth);
        expire(*tenth);
    }
}

void scanner_table::check_in(const scanner_ptr& scanner) {
    if (scanner->id == 0) {
        scanner->id = last_id_ += 2;
    }
    const std::scoped_lock lock(mutex_);
    entries_[scanner->id] = {scanner, std::chrono::steady_clock::now() + lease_};
    size_ = entries_.size();
}

scanner_ptr scanner_table::check_out(std::uint64_t id, std::optional<std::uint64_t> call_number,
                                     bool closing, std::string_view user) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(id);
    if (found == entries_.end()) {
        if (closing || id % 2 == 1 ||
            (!call_number && std::ranges::count(recently_ended_, id) > 0)) {
            return nullptr;
        }
        throw error(error_code::unknown_scanner,
                    fmt::format("scanner {} is closed, or was left unasked for over {} ms; open it "
                                "again",
                                id, lease_.count()));
    }
    scanner_ptr& scanner = found->second.scanner;
    if (scanner && scanner->owner != user) {
        throw error(error_code::access_denied,
                    fmt::format("user {} is not the owner of scanner {}", quote(user), id));
    }
    if (closing && !scanner) {
        return nullptr; // Its lease will end it.
    }
    if (!scanner || (call_number && *call_number != scanner->next_call)) {
        throw error(error_code::scanner_out_of_order,
                    fmt::format("an answer of scanner {} was lost; open it again", id));
    }
    scanner->next_call += call_number ? 1 : 0;
    return std::exchange(scanner, nullptr);
}

void scanner_table::remove(std::uint64_t id) {
    const std::scoped_lock lock(mutex_);
    entries_.erase(id);
    size_ = entries_.size();
}

void scanner_table::end(std::uint64_t id) {
    constexpr std::size_t remembered = 4096;
    remove(id);
    const std::scoped_lock lock(mutex_);
    recently_ended_.push_back(id);
    if (recently_ended_.size() > remembered) {
        recently_ended_.pop_front();
    }
}

void scanner_table::expire(time_point now) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [now](const auto& held) {
        return held.second.scanner && held.second.expires <= now;
    });
    size_ = entries_.size();
}

} // namespace troupe::hbase
